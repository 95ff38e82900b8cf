"""The part of a form that brings the specification: files, a folder or an address."""

from typing import Any, Protocol

from django import forms
from django.core.exceptions import ValidationError

from portal.accounts.models import User
from registry.descriptions.files.bundle import MAX_BYTES, MAX_FILES
from registry.services.addresses import portal_policy
from registry.specifications import uploads
from registry.specifications.reading import Files, Reading, Upload

LIMITS = {"data-max-bytes": MAX_BYTES, "data-max-files": MAX_FILES}


class Stored(Protocol):
    summary: Any

    def contents(self) -> Files: ...


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class SourceForm(forms.Form):
    """`contents` are the files gathered so far, and `missing` the imports that they lack."""

    nothing_chosen = "Choose the specification's files, or give its address."
    specification = forms.Field(label="Files or a zip", required=False, widget=FilesInput(LIMITS))
    folder = forms.Field(
        label="Or a folder", required=False, widget=FilesInput({**LIMITS, "webkitdirectory": True})
    )
    paths = forms.CharField(required=False, widget=forms.HiddenInput)  # of the folder's files
    url = forms.CharField(
        label="Or the address of a live document",
        required=False,
        max_length=2000,
        widget=forms.URLInput({"placeholder": "https://api.example.com/orders?wsdl"}),
        help_text="It is fetched once, with all that it imports, and stored.",
    )
    kept = forms.UUIDField(required=False, widget=forms.HiddenInput)
    add_files = forms.BooleanField(
        label="Add to the files given before",
        required=False,
        help_text="Otherwise, what you give now replaces them all.",
    )
    incomplete = forms.BooleanField(
        label="Go on without what is missing",
        required=False,
        help_text="An operation that needs a missing file cannot be tested.",
    )

    def __init__(self, user: User, stored: Stored | None, data: Any, files: Any) -> None:
        super().__init__(data, files, label_suffix="")
        self.user, self.stored = user, stored
        self.reading: Reading | None = None
        self.contents: Files = []
        self._is_gathered = False
        self.missing: list[str] = self.summary.get("missing", [])
        self.initial["add_files"] = bool(self.missing)

    @property
    def summary(self) -> dict[str, Any]:
        """Of the specification that would be used, if there is one."""
        if self.reading:
            return self.reading.summary
        return dict(self.stored.summary) if self.stored else {}

    @property
    def is_held_up(self) -> bool:
        """Missing imports are named before a run is spent without them."""
        return bool(self.reading and self.missing and not self.cleaned_data["incomplete"])

    def clean(self) -> None:
        try:
            if upload := self._upload():
                self._read(upload)
        except ValidationError as error:
            self.add_error(None, error.messages)

    def read(self, upload: Upload) -> Reading:
        return uploads.read_upload(upload, portal_policy())

    def keep_files(self) -> None:
        """Lets the next try go without choosing or fetching the files again."""
        batch = uploads.keep(self.user, self.contents) if self.contents else None
        self.contents = self.contents if batch else []
        self.data = {
            "kept": batch,
            "url": "" if self._is_gathered else self.data.get("url"),
            "add_files": bool(self.missing),
            "incomplete": self.data.get("incomplete"),
        }

    def _read(self, upload: Upload) -> None:
        if upload.files and not upload.earlier:
            self.contents = upload.files
        try:
            self.reading = self.read(upload)
        except uploads.Refused as error:
            if error.files:
                self.contents, self.missing, self._is_gathered = error.files, error.missing, True
            raise
        self.contents, self.missing = self.reading.files, self.reading.summary["missing"]
        self._is_gathered = True

    def _upload(self) -> Upload | None:
        data = self.cleaned_data
        self.contents = kept = uploads.kept(self.user, data["kept"]) if data.get("kept") else []
        files = uploads.contents_of(data["specification"] or [])
        if data["folder"]:
            files += uploads.contents_of(data["folder"], data.get("paths", "").splitlines())
        is_new = bool(files or data.get("url"))
        if data.get("kept") and not kept and (data["add_files"] or not is_new):
            raise ValidationError("The files sent earlier are gone. Choose them again.")
        if is_new:
            earlier = (kept or self._stored()) if data["add_files"] else []
            return Upload(files, data.get("url", ""), earlier)
        if not (kept or self.stored):
            raise ValidationError(self.nothing_chosen)
        return Upload(kept) if kept else None

    def _stored(self) -> Files:
        return self.stored.contents() if self.stored else []
