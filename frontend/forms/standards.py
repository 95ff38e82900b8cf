"""A body's forms, and the provider's choice of a certifier."""

from typing import Any

from django import forms

from frontend.forms.source import SourceForm
from portal.accounts.models import Organisation, User
from registry.services.claims import eligible_certifiers
from registry.services.models import Service
from registry.standards.catalogue import certifiers
from registry.standards.models import CURE_DAYS, LONGEST_CURE, Standard, Version
from registry.standards.publishing import terms_of


class CertifierChoice(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, obj: Organisation) -> str:
        return f"{obj} ({obj.domain})" if obj.domain else str(obj)


class CertifierChoices(CertifierChoice, forms.ModelMultipleChoiceField):  # type: ignore[type-arg]
    pass


class TermsForm(forms.Form):
    name = forms.CharField(max_length=100, help_text="It stays once a version is published.")
    description = forms.CharField(
        max_length=2000, required=False, widget=forms.Textarea({"rows": 3})
    )
    needs_review = forms.BooleanField(
        label="A certifier reviews each application",
        required=False,
        help_text="Otherwise a passed certification run earns its certificate at once.",
    )
    certifiers = CertifierChoices(
        certifiers(),
        label="Certifiers that you accept",
        required=False,
        widget=forms.CheckboxSelectMultiple({"class": "ticks"}),
        help_text="The portal's operator says who may be a certifier.",
    )
    cure_days = forms.IntegerField(
        label="Days to cure a breach",
        min_value=0,
        max_value=LONGEST_CURE,
        initial=CURE_DAYS,
        help_text="From a certified service's breach to the suspension of its certificate.",
    )

    def __init__(self, standard: Standard | None, data: Any) -> None:
        super().__init__(data, initial=vars(terms_of(standard)) if standard else {})


class DraftForm(forms.Form):
    """Starts from the files of `basis`, if there is one."""

    number = forms.CharField(
        label="Version",
        max_length=50,
        required=False,
        help_text="Left empty, it comes from the files, or is 1.0 for a first version.",
    )

    def __init__(self, user: User, basis: Version | None, data: Any, files: Any) -> None:
        super().__init__(data)
        self.source = SourceForm(user, basis.specification if basis else None, data, files)
        self.source.initial["add_files"] = bool(basis)

    @property
    def is_ready(self) -> bool:
        return all([self.is_valid(), self.source.is_valid()]) and not self.source.is_held_up


class NoticeForm(forms.Form):
    notice = forms.CharField(
        label="What should implementers know?",
        max_length=1000,
        widget=forms.Textarea({"rows": 3}),
        help_text="It is shown on the version's page, and mailed to those who claim it.",
    )


class CertifierForm(forms.Form):
    """Asks only where the body wants a review."""

    def __init__(self, service: Service, data: Any) -> None:
        super().__init__(data)
        if service.version and service.version.standard.needs_review:
            eligible = eligible_certifiers(service)
            self.fields["certifier"] = CertifierChoice(eligible, empty_label=None, required=False)
