"""Limits, laid out as a row for each scope."""

from typing import Any
from zoneinfo import available_timezones

from django import forms

from certification.limits.models import (
    FIGURES,
    Defaults,
    HostLimit,
    Plan,
    ServiceLimit,
    SubscriberLimit,
)
from certification.limits.plans import RUNS_AT_ONCE, TERMS

SCOPES = {
    "user": ("Each user", "Over all services."),
    "organisation": ("Each organisation", "All its users and schedules together."),
    "host": ("Each host", "Whoever calls it, and by whichever name."),
    "service": (
        "All testers together",
        "You too. It also holds for your other services on this host.",
    ),
    "subscriber": ("Each other organisation", "Subscribers, certifiers and those who try it out."),
}


def figures_of(*scopes: str) -> list[str]:
    return [f"{scope}_{each}" for scope in scopes for each in FIGURES]


class LimitsForm(forms.ModelForm[Any]):
    unset = "No limit"

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, field in self.fields.items():
            if name in figures_of(*SCOPES):
                field.widget.attrs["placeholder"] = self.unset
            if isinstance(value := self.initial.get(name), float) and value.is_integer():
                self.initial[name] = int(value)

    def scopes(self) -> list[tuple[str, str, list[forms.BoundField]]]:
        return [
            (title, hint, [self[name] for name in figures_of(scope)])
            for scope, (title, hint) in SCOPES.items()
            if f"{scope}_rate" in self.fields
        ]


class DefaultsForm(LimitsForm):
    class Meta:
        model = Defaults
        fields = [*TERMS, *figures_of("host")]
        labels = {"runs_at_once": "Runs at once"}
        widgets = {"runs_at_once": forms.NumberInput({"placeholder": RUNS_AT_ONCE})}


class PlanForm(LimitsForm):
    unset = "The default"

    class Meta:
        model = Plan
        fields = ["name", *TERMS]
        labels = DefaultsForm.Meta.labels
        widgets = {"runs_at_once": forms.NumberInput({"placeholder": "The default"})}


class HostForm(LimitsForm):
    unset = "Not set"

    class Meta:
        model = HostLimit
        fields = ["host", *figures_of("host")]
        help_texts = {"host": "A name or an address. In a private range, add the port."}


class ServiceLimitForm(LimitsForm):
    unset = "Not set"
    time_zone = forms.ChoiceField(choices=lambda: [(z, z) for z in sorted(available_timezones())])

    class Meta:
        model = ServiceLimit
        fields = [*figures_of("service", "subscriber"), "quiet_from", "quiet_until", "time_zone"]
        labels = {"quiet_from": "From", "quiet_until": "Until"}
        widgets = {
            name: forms.TimeInput({"type": "time"}, "%H:%M")
            for name in ("quiet_from", "quiet_until")
        }


class SubscriberLimitForm(LimitsForm):
    unset = "As others"

    class Meta:
        model = SubscriberLimit
        fields = figures_of("subscriber")

    def scopes(self) -> list[tuple[str, str, list[forms.BoundField]]]:
        hint = "Each figure replaces the one for other organisations. Empty it to go back to that."
        return [("What it may use", hint, list(self))]


class EnrolmentForm(forms.Form):
    plan = forms.ModelChoiceField(Plan.objects.all(), required=False)
