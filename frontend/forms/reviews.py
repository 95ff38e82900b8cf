"""What certifiers type and upload."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from certification.certificates.oversight import LONGEST_REASON
from certification.reviews.deciding import LONGEST_MESSAGE
from certification.reviews.dossier import Point
from certification.reviews.models import Material
from frontend.forms.source import LIMITS, FilesInput
from registry.specifications.reading import Files
from registry.specifications.uploads import contents_of


class ReasonForm(forms.Form):
    reason = forms.CharField(max_length=LONGEST_REASON, widget=forms.Textarea({"rows": 4}))


class ApprovalForm(forms.Form):
    revision = forms.IntegerField(widget=forms.HiddenInput)


class RejectionForm(ReasonForm, ApprovalForm):
    pass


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
        field.choices = [
            (each.id, f"{each.requirement} {each.text} ({each.outcome})") for each in points
        ]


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
