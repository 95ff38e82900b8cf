"""Forms for processes. Their fields are named as the arguments of the rules."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from certification.certificates.checking import ids_in
from certification.engine.processes.cases.generating import DELAY
from certification.engine.values.injection import KINDS, PHRASES
from certification.processes import isolating, partnering, repository, testing, uploading
from certification.processes.models import Mode, Partner, ProcessVersion
from frontend.forms.source import SourceForm
from frontend.forms.widgets import source_area
from portal.accounts.models import User
from portal.sandbox.plain import Plain
from registry.services.models import Service
from registry.specifications.reading import Reading, Upload

MOST_CHOICES = 200
TICKS = {"class": "ticks"}
MODES = [
    (Mode.ISOLATED, "Isolated: each case says what it answers"),
    (Mode.MOCKED, "Mocked: a mock answers, by its interface and protocols"),
    (Mode.LIVE, "Live: the real service is called"),
]
NEW_CASE = """case: my case
type: 2
steps:
  - send: {operation}
    values: {{}}
expect:
  outcome: completed
"""


class FilesForm(SourceForm):
    nothing_chosen = "Choose the .bpel file, with the WSDL and schemas that it imports."

    def __init__(self, user: User, previous: ProcessVersion | None, data: Any, files: Any) -> None:
        super().__init__(user, previous, data, files)
        self.previous = previous
        del self.fields["url"]

    def read(self, upload: Upload) -> Reading:
        return uploading.read_upload(upload, self.previous)

    def clean(self) -> None:
        super().clean()
        if not (self.reading or self.errors):
            raise ValidationError("Choose the files of the new version.")


class PlainForm(forms.Form):
    def __init__(self, data: Any, **named: Any) -> None:
        super().__init__(data, label_suffix="", **named)


class DetailsForm(PlainForm):
    name = forms.CharField(
        max_length=100, required=False, help_text="Optional. By default, the name in its file."
    )
    note = forms.CharField(
        max_length=200, required=False, help_text="Optional: what is new in this version."
    )


class GenerateForm(PlainForm):
    aim = forms.ChoiceField(label="Generate cases for", choices=list(testing.AIMS.items()))

    def __init__(self, version: ProcessVersion, data: Any) -> None:
        super().__init__(data)
        self.fields["through"] = _activities(version, required=False)


class ThroughForm(PlainForm):
    def __init__(self, version: ProcessVersion, data: Any) -> None:
        super().__init__(data)
        self.fields["through"] = _activities(version, label="Activities")


def _activities(version: ProcessVersion, **options: Any) -> forms.MultipleChoiceField:
    shown = (e["id"] for e in version.summary["activities"] if e["kind"] != "sequence")
    widget = forms.CheckboxSelectMultiple(TICKS)
    return forms.MultipleChoiceField(choices=[(e, e) for e in shown], widget=widget, **options)


class InjectForm(PlainForm):
    faults = forms.MultipleChoiceField(
        choices=[(e, f"{e.replace('-', ' ').capitalize()}: {PHRASES[e]}") for e in KINDS],
        widget=forms.CheckboxSelectMultiple(TICKS),
        initial=["failure"],
    )
    seconds = forms.IntegerField(
        label="Delay in seconds",
        min_value=1,
        max_value=testing.LONGEST_DELAY,
        initial=DELAY,
        help_text="Time is virtual, so a day takes none.",
    )
    variant = forms.IntegerField(
        min_value=1,
        max_value=testing.MOST_VARIANTS,
        initial=1,
        help_text="Another noise, or other wrong data.",
    )
    values = forms.CharField(
        label="Wrong data of your own",
        required=False,
        strip=False,
        max_length=isolating.LONGEST_VALUES,
        widget=source_area(3),
        help_text="Optional: fields of the answer, as YAML. They need not fit the schema.",
    )


class IsolateForm(PlainForm):
    fault = forms.Field()
    values = forms.CharField(
        required=False,
        strip=False,
        max_length=isolating.LONGEST_VALUES,
        widget=source_area(7),
        help_text="As YAML. What you leave out is generated. For a fault, these are its fields.",
    )

    def __init__(self, offer: Plain, initial: Plain, data: Any) -> None:
        super().__init__(data, initial=initial, prefix="isolate")
        self._generated = offer["values"].split()
        choices = [("", "A message"), *((e, f"The fault {e}") for e in offer["faults"])]
        self.fields["fault"] = forms.ChoiceField(label="It gives", choices=choices, required=False)

    def clean_values(self) -> str:
        """The values that were offered are those of the message, and do not fit a fault."""
        values: str = self.cleaned_data["values"]
        return (
            "" if self.cleaned_data.get("fault") and values.split() == self._generated else values
        )


class CaseForm(PlainForm):
    text = forms.CharField(
        label="The case, as YAML",
        strip=False,
        max_length=repository.LONGEST_TEXT,
        widget=source_area(26),
    )


class ServiceField(forms.ModelChoiceField[Service]):
    """A list to choose from, or where that would be too long, a box for a service's address."""

    def __init__(self, services: QuerySet[Service], **options: Any) -> None:
        if services.order_by()[MOST_CHOICES:].exists():
            options["widget"] = forms.TextInput
            options["help_text"] += " Paste the address of its page."
        super().__init__(services, **options)

    def to_python(self, value: Any) -> Any:
        return super().to_python(next(iter(ids_in(str(value))), value))


class PartnerForm(PlainForm):
    mode = forms.ChoiceField(choices=MODES, widget=forms.RadioSelect(TICKS))
    service = forms.Field()
    address = forms.CharField(
        label="Or an address of your own",
        required=False,
        max_length=500,
        widget=forms.URLInput({"placeholder": "https://test.example.com/assessor"}),
        help_text="You will be asked to prove that you control it.",
    )
    side_effects = forms.BooleanField(
        label="This address is safe to test",
        required=False,
        help_text="The cases make real calls, which may change its data.",
    )
    params = forms.CharField(
        label="Parameters",
        required=False,
        max_length=10_000,
        widget=source_area(2),
        help_text="Optional, NAME=VALUE on each line, for its protocols. Not for secrets.",
    )

    def __init__(self, user: User, partner: Partner, data: Any) -> None:
        initial = {key: getattr(partner, key) for key in self.base_fields}
        initial["params"] = "\n".join(f"{name}={value}" for name, value in partner.params.items())
        super().__init__(data, initial=initial)
        self.fields["service"] = ServiceField(
            partnering.candidates(user),
            label="A registered service",
            required=False,
            empty_label="None",
            help_text="One of yours, or a listed one whose provider consents to tests.",
        )

    def clean_params(self) -> dict[str, str]:
        pairs = [e.partition("=") for e in self.cleaned_data["params"].splitlines() if e.strip()]
        for name, _, _ in (each for each in pairs if not (each[0].strip() and each[1])):
            raise ValidationError(f"Write '{name}' as NAME=VALUE.")
        return {name.strip(): value.strip() for name, _, value in pairs}
