"""What certifiers type and upload."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any
from uuid import UUID

from django import forms
from django.core.exceptions import ValidationError
from django.utils.html import format_html

from certification.certificates.oversight import LONGEST_REASON
from certification.reviews.deciding import LONGEST_MESSAGE
from certification.reviews.dossier import Point
from certification.reviews.models import Material, Review
from frontend.forms.source import LIMITS, FilesInput
from registry.descriptions.wording import clipped
from registry.specifications.reading import Files
from registry.specifications.uploads import contents_of


class ReasonForm(forms.Form):
    reason = forms.CharField(max_length=LONGEST_REASON, widget=forms.Textarea({"rows": 4}))


class ApprovalForm(forms.Form):
    revision = forms.IntegerField(widget=forms.HiddenInput)


class RejectionForm(ReasonForm, ApprovalForm):
    def __init__(self, points: list[Point], data: Any, initial: dict[str, object]) -> None:
        """Its reason starts as the points that stand in the way."""
        lines = (f"{each.outcome.capitalize()}: {each.title}" for each in points)
        reason = clipped("\n".join(lines), LONGEST_REASON - len(points))  # a line ends in CR LF
        super().__init__(data, initial={"reason": reason, **initial})
        self.fields["reason"].widget.attrs["autofocus"] = True


class Seen(forms.MultipleChoiceField):
    """Reviews, each as `ID:REVISION`. One that is no longer offered is for the rule to refuse."""

    def clean(self, value: Any) -> dict[UUID, int]:
        with suppress(ValueError):
            pairs = (each.split(":") for each in value)
            if seen := {UUID(name): int(revision) for name, revision in pairs}:
                return seen
        raise ValidationError("Tick those that you approve.")


def _applicant(review: Review) -> str:
    service = review.service
    label = '<span>{}<span class="remark muted">{} ({}) · {}</span></span>'
    domain = service.provider.domain or "no verified domain"
    return format_html(label, review, service.provider, domain, service.public_endpoint)


class RoutineForm(forms.Form):
    reviews = Seen(label="Applications, oldest first", widget=forms.CheckboxSelectMultiple)

    def __init__(self, reviews: Iterable[Review], data: Any) -> None:
        labels = {f"{each.id}:{each.revision}": _applicant(each) for each in reviews}
        super().__init__(data, initial={"reviews": list(labels)})
        field: Any = self.fields["reviews"]
        field.choices = labels


class WaiverForm(ReasonForm):
    points = forms.MultipleChoiceField(
        label="What to waive",
        widget=forms.CheckboxSelectMultiple,
        error_messages={
            "required": "Choose what to waive.",
            "invalid_choice": "The evidence has changed since you looked. Choose again.",
        },
    )
    field_order = ["points", "reason"]

    def __init__(self, points: list[Point], *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        field: Any = self.fields["points"]
        field.choices = [(each.id, f"{each.title} ({each.outcome})") for each in points]
        self.fields["reason"].widget.attrs["autofocus"] = True


class MessageForm(forms.Form):
    text = forms.CharField(
        label="Message", max_length=LONGEST_MESSAGE, widget=forms.Textarea({"rows": 3})
    )


class MaterialForm(forms.Form):
    upload = forms.Field(
        label="Files or a zip",
        required=False,
        widget=FilesInput(LIMITS),
        help_text="Suites or protocols for the body's interface, or a whole specification.",
    )
    name = forms.CharField(
        max_length=100,
        required=False,
        help_text="As certificates will show it. By default, the name in the files.",
    )

    def contents(self) -> Files:
        return contents_of(self.cleaned_data["upload"] or [])


class AdditionForm(MaterialForm):
    material: "forms.ModelChoiceField[Material]" = forms.ModelChoiceField(
        None, label="From your library", required=False, empty_label="None: upload new files"
    )
    field_order = ["material"]

    def __init__(self, library: Any, *arguments: Any) -> None:
        super().__init__(*arguments)
        field: Any = self.fields["material"]
        field.queryset = library
        field.label_from_instance = lambda each: f"{each} ({each.kind}, {each.contents})"
        if not library.exists():
            field.widget = forms.HiddenInput()

    def clean(self) -> None:
        if self.cleaned_data.get("material") and self.cleaned_data.get("upload"):
            raise ValidationError("Choose from your library or upload files, one at a time.")
