"""The provider's form, for a new service or a changed one."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from frontend.forms.credentials import CredentialsForm
from frontend.forms.source import SourceForm
from portal.accounts.models import User
from registry.services.addresses import check_endpoint
from registry.services.models import Service
from registry.services.submission import DETAILS, Details, carried_credentials, carried_params

PARAM = "param-"


class ServiceForm(forms.Form):
    """Gains the choice of binding, and a field for each parameter, once the files are read."""

    endpoint = forms.CharField(
        max_length=500,
        widget=forms.URLInput({"placeholder": "https://api.example.com/orders"}),
        help_text="Where the service answers; for REST, the base to which paths are added. "
        "Only you see its query. Addresses inside the files are never called.",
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

    def __init__(self, user: User, service: Service | None, data: Any, files: Any) -> None:
        initial = {name: getattr(service, name) for name in DETAILS} if service else {}
        super().__init__(data, initial=initial, label_suffix="")
        self.service = service
        self.source = SourceForm(user, service, data, files)
        self.access = CredentialsForm(user, service.credentials if service else {}, data)
        if service and not self.is_bound:
            self._add_binding()
            self._add_params(service.specification.summary["params"], service.params)

    @property
    def has_errors(self) -> bool:
        return bool(self.errors or self.source.errors or self.access.errors)

    @property
    def is_ready(self) -> bool:
        """Whether nothing is wrong, and nothing is left to ask."""
        if not self.is_bound or self.has_errors:
            return False
        is_unasked = "binding" in self.fields and "binding" not in self.data
        return not (is_unasked or self.source.is_held_up)

    def clean_endpoint(self) -> str:
        endpoint: str = self.cleaned_data["endpoint"]
        if not self.service or endpoint != self.service.endpoint:
            check_endpoint(endpoint)
        return endpoint

    def clean(self) -> None:
        typed = (key.removeprefix(PARAM) for key in self.data if key.startswith(PARAM))
        wanted = dict.fromkeys(typed, "") if self.source.errors else {}
        stored = {}
        if self.service:
            endpoint = self.cleaned_data.get("endpoint", self.service.endpoint)
            stored = carried_params(self.service, endpoint)
            self.access.carried = carried_credentials(self.service, endpoint)
        self._add_params(wanted | self.source.summary.get("params", {}), stored)
        self._add_binding()
        self.cleaned_data["binding"] = ""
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
        self.source.keep_files()
        self.access.hold_secrets()

    def _add_binding(self) -> None:
        bindings = self.source.summary.get("bindings", [])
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
