"""The provider's form, for a new service or a changed one."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from portal.accounts.models import User
from registry.descriptions.bundle import MAX_BYTES
from registry.services.addresses import check_endpoint
from registry.services.models import Service
from registry.services.submission import DETAILS, Details, carried_params
from registry.specifications import uploads
from registry.specifications.reading import Files, Reading

PARAM = "param-"


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class ServiceForm(forms.Form):
    """Gains a field for each parameter once the specification has been read."""

    specification = forms.Field(
        required=False,
        widget=FilesInput({"data-max-bytes": MAX_BYTES}),
        help_text="A WSDL with its schemas, or an OpenAPI document, with any protocols and "
        "suites. Choose the files together, or one zip.",
    )
    kept = forms.UUIDField(required=False, widget=forms.HiddenInput)
    endpoint = forms.CharField(
        max_length=500,
        widget=forms.URLInput({"placeholder": "https://api.example.com/orders"}),
        help_text="Where the service answers. Addresses inside the files are never called.",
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
        super().__init__(data, files, initial=initial, label_suffix="")
        self.user, self.service = user, service
        self.reading: Reading | None = None
        self.contents: Files = []
        if service and not self.is_bound:
            self._add_params(service.specification.summary["params"], service.params)

    def clean_endpoint(self) -> str:
        endpoint: str = self.cleaned_data["endpoint"]
        if not self.service or endpoint != self.service.endpoint:
            check_endpoint(endpoint)
        return endpoint

    def clean(self) -> None:
        wanted = self.service.specification.summary["params"] if self.service else {}
        try:
            self._read()
            wanted = self.reading.summary["params"] if self.reading else wanted
        except ValidationError as error:
            self.add_error("specification", error)
            typed = (key.removeprefix(PARAM) for key in self.data if key.startswith(PARAM))
            wanted = dict.fromkeys(typed, "") | wanted
        endpoint = self.cleaned_data.get("endpoint")
        stored = carried_params(self.service, endpoint) if self.service and endpoint else {}
        self._add_params(wanted, stored)
        for field in self.params():
            try:
                self.cleaned_data[field.name] = field.field.clean(field.data)
            except ValidationError as error:
                self.add_error(field.name, error)

    def params(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith(PARAM)]

    def details(self) -> Details:
        data = self.cleaned_data
        params = {str(each.label): data[each.name] for each in self.params() if data[each.name]}
        return Details(params=params, **{name: data[name] for name in DETAILS})

    def keep_files(self) -> None:
        """Lets the next try go without choosing the files again."""
        if self.cleaned_data.get("specification"):
            batch = uploads.keep(self.user, self.contents)
            self.data = {key: self.data[key] for key in self.data} | {"kept": batch}
            self.contents = self.contents if batch else []

    def _read(self) -> None:
        if chosen := self.cleaned_data.get("specification"):
            self.contents = uploads.contents_of(chosen)
        elif batch := self.cleaned_data.get("kept"):
            if not (kept := uploads.kept(self.user, batch)):
                raise ValidationError("The files sent earlier are gone. Choose them again.")
            self.contents = kept
        if self.contents:
            self.reading = uploads.read_upload(self.contents)
        elif not self.service:
            raise ValidationError("Choose the specification's files, or a zip of them.")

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
