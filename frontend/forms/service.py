"""The provider's form, for a new service or a changed one."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from frontend.forms.credentials import CredentialsForm
from frontend.forms.source import SourceForm
from portal.accounts.models import User
from registry.descriptions.wording import count
from registry.services.addresses import check_endpoint
from registry.services.details import DETAILS, Details, carried_credentials, carried_params
from registry.services.models import Service
from registry.services.submission import Source
from registry.standards.models import Version

PARAM = "param-"
CHOICES = ("binding", "profile")


class ServiceForm(forms.Form):
    """Gains the choice of binding and profile, and the parameters, once the files are read.

    With a body's `version` those are known at once, and there is no `source` of files.
    """

    endpoint = forms.CharField(
        max_length=500,
        widget=forms.URLInput({"placeholder": "https://api.example.com/orders"}),
        help_text="Where the service answers; for REST, the base to which paths are added. "
        "Only you see its query. Addresses inside the files are never called.",
    )
    live_endpoint = forms.CharField(
        max_length=500,
        required=False,
        widget=forms.URLInput,
        help_text="Only if the endpoint above is for tests. Contracts measure service levels "
        "here, and never with side effects.",
    )
    side_effects = forms.BooleanField(
        label="This endpoint is safe to test with side effects",
        required=False,
        help_text="The audition will create, change and delete data, and send illegal and "
        "malformed calls. Otherwise only operations marked safe are called, and a service "
        "that has others cannot pass.",
    )
    name = forms.CharField(max_length=100, required=False)
    release = forms.CharField(max_length=50, required=False)
    description = forms.CharField(
        max_length=2000, required=False, widget=forms.Textarea({"rows": 3})
    )
    public_files = forms.BooleanField(
        label="Let anyone read the specification once the service is listed",
        required=False,
        help_text="Otherwise others see only its name, its hash and what the certificate states.",
    )

    def __init__(
        self,
        user: User,
        service: Service | None,
        data: Any,
        files: Any,
        version: Version | None = None,
    ) -> None:
        initial = {name: getattr(service, name) for name in DETAILS} if service else {}
        super().__init__(data, initial=initial, label_suffix="")
        self.service = service
        self.version = version
        stored = service.specification if service else None
        self.source = None if version else SourceForm(user, stored, data, files)
        self.access = CredentialsForm(user, service.credentials if service else {}, data)
        if not self.is_bound:
            self._add_binding()
            self._add_profile()
            self._add_params(self.summary.get("params", {}), service.params if service else {})

    @property
    def summary(self) -> dict[str, Any]:
        """Of the specification that would be used, if there is one."""
        if self.version:
            return dict(self.version.specification.summary)
        return self.source.summary if self.source else {}

    @property
    def chosen(self) -> Source | None:
        """Nothing where a service keeps its files."""
        return self.source.reading if self.source else self.version

    @property
    def has_errors(self) -> bool:
        return bool(self.errors or (self.source and self.source.errors) or self.access.errors)

    @property
    def is_ready(self) -> bool:
        """Whether nothing is wrong, and nothing is left to ask."""
        if not self.is_bound or self.has_errors:
            return False
        return not (self.unasked or (self.source and self.source.is_held_up))

    @property
    def unasked(self) -> list[str]:
        """The choices that the files have only now brought up."""
        return [each for each in CHOICES if each in self.fields and each not in self.data]

    def clean_endpoint(self) -> str:
        endpoint: str = self.cleaned_data["endpoint"]
        if not self.service or endpoint != self.service.endpoint:
            check_endpoint(endpoint)
        return endpoint

    def clean(self) -> None:
        typed = (key.removeprefix(PARAM) for key in self.data if key.startswith(PARAM))
        wanted = dict.fromkeys(typed, "") if self.source and self.source.errors else {}
        stored = {}
        if self.service:
            endpoint = self.cleaned_data.get("endpoint", self.service.endpoint)
            stored = carried_params(self.service, endpoint)
            self.access.carried = carried_credentials(self.service, endpoint)
        self._add_params(wanted | self.summary.get("params", {}), stored)
        self._add_binding()
        self._add_profile()
        self.cleaned_data |= dict.fromkeys(CHOICES, "")
        for field in (each for each in self if each.name not in self.declared_fields):
            try:
                self.cleaned_data[field.name] = field.field.clean(field.data)
            except ValidationError as error:
                self.add_error(field.name, error)

    def params(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith(PARAM)]

    def details(self) -> Details:
        data = self.cleaned_data
        params = {str(each.label): data[each.name] for each in self.params() if data[each.name]}
        typed = {name: data[name] for name in DETAILS}
        return Details(params=params, credentials=self.access.credentials, **typed)

    def hold(self) -> None:
        """Keeps for the next try what a page cannot, or must not, fill in again."""
        if self.source:
            self.source.keep_files()
        self.access.hold_secrets()

    def _add_binding(self) -> None:
        bindings = self.summary.get("bindings", [])
        if len(bindings) > 1:
            named = [
                (each["name"], f"{each['name']} (SOAP {each['version']})") for each in bindings
            ]
            self.fields["binding"] = forms.ChoiceField(
                required=False,
                choices=[("", "Whichever the endpoint's path suggests"), *named],
                help_text="This WSDL has several. Where the path suggests none, each operation "
                "is tested through its first.",
                error_messages={
                    "invalid_choice": "The new WSDL has no such binding. Choose again."
                },
            )

    def _add_profile(self) -> None:
        if profiles := self.summary.get("profiles"):
            named = [
                (
                    each["name"],
                    f"{each['name']} ({count(len(each['requirements']), 'requirement')})",
                )
                for each in profiles
            ]
            self.fields["profile"] = forms.ChoiceField(
                required=False,
                choices=[("", "The whole specification"), *named],
                help_text="Only what the profile holds is tested, and the certificate names it.",
                error_messages={"invalid_choice": "There is no such profile here. Choose again."},
            )

    def _add_params(self, wanted: dict[str, str], stored: dict[str, str]) -> None:
        for name, description in wanted.items():
            hint = {"placeholder": "Stored. Type to replace it."} if name in stored else {}
            self.fields[PARAM + name] = forms.CharField(
                label=name,
                help_text=description,
                required=name not in stored,
                strip=False,
                max_length=4000,
                error_messages={"required": "The specification needs a value for this."},
                widget=forms.PasswordInput({"autocomplete": "new-password", **hint}, True),
            )
