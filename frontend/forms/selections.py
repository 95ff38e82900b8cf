"""What integrators upload and type to find a service."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from certification.selections.models import Search
from certification.selections.reading import LONGEST_TYPED
from certification.selections.searching import LONGEST_PATTERN, TYPED, Wishes
from frontend.forms.source import SourceForm
from frontend.forms.widgets import CODE
from portal.accounts.models import User
from registry.specifications import uploads
from registry.specifications.reading import Upload

SAMPLE = "operation,a,b,result\nsum,10,5,15\nproduct,2,3,6"


class WishesForm(forms.Form):
    table = forms.CharField(
        label="Type or paste a table",
        required=False,
        strip=False,
        max_length=LONGEST_TYPED,
        widget=forms.Textarea({**CODE, "rows": 7, "wrap": "off", "placeholder": SAMPLE}),
        help_text="A row for each call: its operation, its inputs, and the result or fault that "
        "you expect. Cells copied from a spreadsheet will do.",
    )
    file = forms.FileField(
        label="Or upload a table or a suite",
        required=False,
        help_text="CSV, a native suite or a SoapUI project. It takes the place of what is typed.",
    )
    held = forms.UUIDField(required=False, widget=forms.HiddenInput)
    pattern = forms.CharField(
        label="Usage pattern",
        required=False,
        max_length=LONGEST_PATTERN,
        widget=forms.TextInput({**CODE, "placeholder": "open (put | get)* close"}),
        help_text="Optional. The order in which you call the operations, as a regular expression.",
    )
    test = forms.BooleanField(
        label="Test the matches now",
        required=False,
        initial=True,
        help_text="Only those whose providers allow it, and within their limits.",
    )
    confirm = forms.BooleanField(
        label="Confirm each winner with the exhaustive suite",
        required=False,
        help_text="Otherwise, calls are spent only on what the interfaces leave open.",
    )
    follows = forms.BooleanField(
        label="Keep looking",
        required=False,
        help_text="Services that are listed later are ranked and tested too.",
    )

    def __init__(self, user: User, search: Search | None, data: Any, files: Any) -> None:
        super().__init__(data, files, label_suffix="")
        self.user, self.search = user, search
        self.upload: tuple[str, bytes] | None = None
        if search:
            self.initial = {key: getattr(search, key) for key in ("pattern", "confirm", "follows")}
            self.initial["table"] = search.outline["text"] or (
                "" if search.examples_name else self._heading
            )

    @property
    def wishes(self) -> Wishes:
        options = {key: self.cleaned_data[key] for key in ("pattern", "confirm", "follows")}
        return Wishes(examples=self.upload or self._typed(), **options)

    def clean(self) -> None:
        data = self.cleaned_data
        if file := data.get("file"):
            [self.upload] = uploads.contents_of([file])
        elif data.get("held") and not data.get("table", "").strip():
            self.upload = next(iter(uploads.kept(self.user, data["held"])), None)

    def keep_file(self) -> None:
        """Lets the next try go without choosing the file again."""
        if self.upload:
            batch = uploads.keep(self.user, [self.upload])
            self.data = {**{key: self.data[key] for key in self.data}, "held": batch}

    @property
    def _heading(self) -> str:
        return ",".join(self.search.outline["columns"]) if self.search else ""

    def _typed(self) -> tuple[str, bytes] | None:
        text, search = self.cleaned_data["table"], self.search
        if text.strip() not in ("", self._heading):
            return TYPED, text.encode()
        is_unshown = search and search.examples_name and not search.outline["text"]
        return search.requirement().examples if search and is_unshown else None


class ApplicationForm(SourceForm):
    """Its `contents` are read by the rule that stores them."""

    def __init__(self, user: User, data: Any, files: Any) -> None:
        super().__init__(user, None, data, files)
        del self.fields["url"]

    def clean(self) -> None:
        if not any(self.cleaned_data.get(key) for key in ("specification", "folder", "kept")):
            raise ValidationError("Choose the application's folder, or a zip of it.")
        super().clean()

    def _read(self, upload: Upload) -> None:
        self.contents = upload.files
