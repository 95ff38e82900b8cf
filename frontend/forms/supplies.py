"""The credentials and parameters with which an organisation has another's service called."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from frontend.forms.credentials import UNSUGGESTED, CredentialsForm
from portal.accounts.models import User
from portal.sandbox.plain import Plain


class SuppliesForm(forms.Form):
    """Its cleaned data has `credentials` too."""

    params = forms.CharField(
        label="Parameters",
        required=False,
        max_length=20_000,
        widget=forms.Textarea({"rows": 2, **UNSUGGESTED}),
        help_text="Only if the suites use any: one a line, as name=value. Stored encrypted.",
    )

    def __init__(self, user: User, stored: Plain, data: Any, **options: Any) -> None:
        super().__init__(data, **options)
        self.access = CredentialsForm(user, stored.get("credentials", {}), data)
        if names := ", ".join(stored.get("params", ())):
            self.fields["params"].widget.attrs["placeholder"] = f"Kept: {names}. Type to replace."

    def clean_params(self) -> dict[str, str] | None:
        lines = filter(str.strip, self.cleaned_data["params"].splitlines())
        pairs = [line.partition("=") for line in lines]
        if not all(name.strip() and sign for name, sign, _ in pairs):
            raise ValidationError("Write each line as name=value.")
        return {name.strip(): value.strip() for name, _, value in pairs} or None

    def clean(self) -> None:
        if not self.access.is_valid():
            self.add_error(None, "See what is marked under Credentials.")
        self.access.hold_secrets()
        self.cleaned_data["credentials"] = self.access.credentials
