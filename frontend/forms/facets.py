"""Forms that add, describe and record the parts of a facet."""

from typing import Any

from django import forms

from certification.facets.keeping import LONGEST, LONGEST_TEXT
from frontend.forms.source import FilesInput
from frontend.forms.supplies import SuppliesForm
from frontend.forms.widgets import source_area
from registry.specifications.reading import Files
from registry.specifications.uploads import contents_of

EXTENTS = [
    ("usual", "Explore the service, for a suite of up to 100 calls"),
    ("thorough", "Explore it thoroughly, for up to 400 calls"),
    ("written", "Only the cases of its specification"),
]


def _fact(key: str, example: str = "", hint: str = "") -> forms.Field:
    widget = forms.TextInput({"placeholder": example})
    return forms.CharField(max_length=LONGEST[key], required=False, widget=widget, help_text=hint)


def _text(label: str, rows: int, **options: Any) -> forms.Field:
    return forms.CharField(
        label=label, strip=False, max_length=LONGEST_TEXT, widget=source_area(rows), **options
    )


class FactsForm(forms.Form):
    strategy = _fact("strategy", "Boundary values")
    tool = _fact("tool", "SoapUI 5.7")
    coverage = _fact("coverage", "92% of statements")
    release = _fact("release", hint="The one on which it was acquired.")
    is_shared = forms.BooleanField(
        label="Share it",
        required=False,
        help_text="All who can see the service may then read it and use it. Otherwise only your "
        "organisation knows of it.",
    )

    def facts(self) -> list[forms.BoundField]:
        return [self[name] for name in ("strategy", "tool", "coverage", "release")]


class AddForm(FactsForm):
    uploads = forms.Field(
        label="Files or a zip",
        required=False,
        widget=FilesInput({"multiple": True}),
        help_text="Native suites, SoapUI projects, service levels (YAML, WSLA or WS-Agreement), "
        "or a facet.xml with the files that it links.",
    )
    text = _text("Or type a suite or service levels", 10, required=False)

    def clean_uploads(self) -> Files:
        return contents_of(self.cleaned_data["uploads"] or [])


class EditForm(FactsForm):
    text = _text("Text", 24)


class SmallerForm(forms.Form):
    most_calls = forms.IntegerField(
        label="At most so many calls",
        required=False,
        min_value=1,
        max_value=1_000_000,
        help_text="Optional, to fit a quota. It may cost coverage.",
    )


class RecordForm(SuppliesForm):
    name = forms.CharField(
        label="Name of the suite", max_length=100, required=False, help_text="Optional."
    )
    extent = forms.ChoiceField(label="What to record", choices=EXTENTS)


class ListenForm(forms.Form):
    name = forms.CharField(
        label="Name of the suite", max_length=100, required=False, help_text="Optional."
    )
