"""What subscribers and providers type about contracts."""

from typing import Any

from django import forms
from django.utils.timezone import get_current_timezone_name

from certification.contracts import drafting
from certification.contracts.models import Contract, Mode, Offer
from certification.contracts.schedules import LONGEST, SHORTEST
from frontend.forms.supplies import SuppliesForm
from portal.accounts.models import Organisation, User
from registry.descriptions.formats.agreements.model import DAY, span_text
from registry.services.models import Service

INTERVALS = (SHORTEST, 30, 60, 300, 900, 3600, 6 * 3600, DAY, 7 * DAY)
METRICS = [
    ("response_time", "Response time, at most"),
    ("throughput", "Throughput, at least"),
    ("availability", "Availability, at least"),
    ("error_rate", "Error rate, at most"),
]
UNITS = {"response_time": ("ms", "s"), "availability": ("%",), "error_rate": ("%",)}


def _day(label: str, hint: str = "") -> forms.Field:
    widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")
    return forms.DateField(label=label, required=False, widget=widget, help_text=hint)


def _moment(label: str, **options: Any) -> forms.Field:
    widget = forms.DateTimeInput({"type": "datetime-local"})
    return forms.DateTimeField(label=label, widget=widget, **options)


def _percentile(hint: str) -> forms.Field:
    return forms.FloatField(required=False, min_value=1, max_value=100, help_text=hint)


class TermsForm(SuppliesForm):
    name = forms.CharField(max_length=100, required=False, help_text="Optional.")
    suites = forms.MultipleChoiceField(
        widget=forms.CheckboxSelectMultiple, error_messages={"required": "Choose a suite."}
    )
    mode = forms.ChoiceField(
        label="Comparison",
        choices=Mode,
        initial=Mode.SOFT,
        help_text="How much of an answer must match a recorded one.",
    )
    interval = forms.TypedChoiceField(label="Check every", coerce=int)
    cron = forms.CharField(
        label="Or check by a cron line",
        max_length=100,
        required=False,
        widget=forms.TextInput({"placeholder": "*/15 8-18 * * MON-FRI"}),
    )
    time_zone = forms.CharField(
        label="Time zone of the cron line",
        max_length=64,
        initial=get_current_timezone_name,
        required=False,
    )
    starts_on = _day("First day", "In UTC. Today, if left empty.")
    ends_on = _day("Last day", "In UTC. A year later, if left empty.")
    on_test_endpoint = forms.BooleanField(
        label="Check only the test endpoint",
        required=False,
        help_text="The contract then says nothing about the live one, and states that.",
    )
    side_effects = forms.BooleanField(
        label="Call operations with side effects",
        required=False,
        help_text="Only with the provider's consent. Otherwise such cases are left out.",
    )
    certifier = forms.ModelChoiceField(
        Organisation.objects.none(),
        label="Run by",
        required=False,
        empty_label="My own organisation",
        help_text="A certifier that agrees runs the checks for you, and gets the alerts too.",
    )

    def __init__(
        self, user: User, service: Service, contract: Contract | None, data: Any, **options: Any
    ) -> None:
        stored = drafting.carried_supplies(contract) if contract else {}
        super().__init__(user, stored, data, **options)
        fields: dict[str, Any] = self.fields
        fields["suites"].choices = drafting.suite_choices(service, user.organisation).items()
        intervals = sorted({*INTERVALS, contract.interval if contract else SHORTEST})
        fields["interval"].choices = [(each, span_text(each)) for each in intervals]
        certifiers = Organisation.objects.filter(is_certifier=True).exclude(id=service.provider_id)
        fields["certifier"].queryset = certifiers.order_by("name")
        if not service.live_endpoint:
            del fields["on_test_endpoint"]
        if not service.side_effects:
            del fields["side_effects"]
        if contract:
            own = (name for name in fields if name not in ("params", "suites"))
            self.initial = {name: getattr(contract, name) for name in own}
            self.initial["suites"] = [each["source"] for each in contract.suites]

    @property
    def is_unusual(self) -> bool:
        """Whether what the page folds away holds something that its reader must see."""
        folded = ("cron", "starts_on", "ends_on", "certifier", "params")
        is_strong = self["mode"].value() == Mode.STRONG
        return bool(self.errors) or is_strong or any(self[name].value() for name in folded)


class ObjectiveForm(forms.Form):
    metric = forms.ChoiceField(choices=METRICS)
    limit = forms.CharField(
        max_length=40, help_text="Such as 150 ms, 20 (calls a second) or 99.9%."
    )
    case = forms.ChoiceField(label="Of", required=False)
    percentile = _percentile("Optional. Without it, the limit is for the mean.")
    window = forms.CharField(
        max_length=20,
        required=False,
        help_text="Optional, such as 7 d. Without it, availability and error rate are judged "
        "over 30 days, and the others at each check.",
    )

    def __init__(self, contract: Contract, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        cases = [(case, case) for suite in contract.suites for case in suite["cases"]]
        field: Any = self.fields["case"]
        field.choices = [("", "The whole service"), *cases]

    def clean_limit(self) -> str:
        return self._with_unit("limit", UNITS.get(self.cleaned_data.get("metric", "")))

    def clean_window(self) -> str:
        return self._with_unit("window", ("h", "d"))

    def _with_unit(self, name: str, units: tuple[str, ...] | None) -> str:
        """A file's bare number is seconds or a fraction, which few who type one here mean."""
        typed: str = self.cleaned_data[name]
        if units and typed[-1:].isdigit():
            raise forms.ValidationError(
                f"Add a unit, as in {' or '.join(f'{typed} {each}' for each in units)}."
            )
        return typed


class BaselineForm(forms.Form):
    tolerance = forms.FloatField(
        label="Tolerance, in per cent",
        initial=50,
        min_value=0,
        max_value=10_000,
        help_text="Added to the mean that is measured.",
    )
    percentile = _percentile("Optional. Bounds that percentile instead.")


class ImportForm(forms.Form):
    file = forms.FileField(label="WSLA, WS-Agreement or YAML file")


class PeriodForm(forms.Form):
    first_day = _day("First day")
    last_day = _day("Last day")


class OfferForm(forms.Form):
    policy = forms.ChoiceField(
        label="Tests by others",
        choices=Offer.Policy,
        help_text=(
            "You decide each contract, unless contracts are open. Trials include searches for a "
            "service, and the adapters that they serve. Your credentials are never lent."
        ),
    )
    shortest_interval = forms.IntegerField(
        label="Shortest interval, in seconds",
        min_value=SHORTEST,
        max_value=LONGEST,
        help_text="A contract that checks more often waits for your answer.",
    )
    side_effects = forms.BooleanField(
        label="Their suites may call operations with side effects",
        required=False,
        help_text="Only at the endpoint that you declared safe for them.",
    )


class InterfaceForm(forms.Form):
    interface_path = forms.CharField(
        label="Path of the served interface",
        max_length=500,
        required=False,
        help_text="Only if it is somewhere else on the same host.",
    )


class MaintenanceForm(forms.Form):
    starts_at = _moment("From", required=False, help_text="Now, if left empty.")
    ends_at = _moment("Until", help_text="Both are in your own time zone.")
    reason = forms.CharField(max_length=200, help_text="Subscribers see it.")
