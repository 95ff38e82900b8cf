"""Forms that add, change or remove one part of a specification."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from frontend.forms.revisions import RevisionForm
from frontend.forms.widgets import CODE, source_area
from frontend.holders import Holder
from portal.sandbox.plain import Plain
from registry.descriptions.formats.native.requirements import LONGEST_NAME
from registry.descriptions.wording import clipped
from registry.specifications import requirements, revising
from registry.specifications.reading import Reading

LEVELS = [("must", "Must: a breach fails the run"), ("should", "Should: a breach is advice")]


class PartForm(RevisionForm):
    """`subject` names the part, unless it is a new one."""

    noun: str

    def __init__(self, holder: Holder, subject: str, data: Any) -> None:
        super().__init__(holder, data)
        self.subject, self.specification = subject, holder.specification
        self.prepare()
        self.own_fields = list(self)

    @property
    def is_removal(self) -> bool:
        return bool(self.subject) and "remove" in self.data

    def is_valid(self) -> bool:
        return self.is_removal or super().is_valid()

    def reading(self) -> Reading:
        return self.changed(None if self.is_removal else self.cleaned_data)

    def prepare(self) -> None:
        raise NotImplementedError

    def changed(self, given: Plain | None) -> Reading:
        raise NotImplementedError

    def _offer(self, name: str, choices: list[tuple[str, str]], **options: Any) -> None:
        widget = forms.CheckboxSelectMultiple({"class": "ticks"})
        self.fields[name] = forms.MultipleChoiceField(choices=choices, widget=widget, **options)


class FileForm(PartForm):
    noun = "file"
    uneditable = ""  # why, if so
    path = forms.CharField(
        label="File name",
        max_length=2000,
        widget=forms.TextInput({"placeholder": "basics.suite.yaml"}),
    )
    text = forms.CharField(
        strip=False,
        max_length=revising.LONGEST_TEXT,
        widget=source_area(26),
    )

    def prepare(self) -> None:
        if self.subject and not self.is_bound:
            try:
                self.initial["text"] = revising.text_in(self.specification, self.subject)
            except ValidationError as error:
                self.uneditable = error.messages[0]
            self.initial["path"] = self.subject

    def clean_path(self) -> str:
        path: str = self.cleaned_data["path"]
        if path != self.subject and self.specification.files.filter(name=path).exists():
            raise ValidationError(
                "There is such a file already. Edit that, or choose another name."
            )
        return path

    def changed(self, given: Plain | None) -> Reading:
        written = {given["path"]: given["text"]} if given else {}
        return revising.with_files(self.specification, {self.subject: None, **written})


class RequirementForm(PartForm):
    noun = "requirement"
    id = forms.CharField(
        max_length=LONGEST_NAME,
        widget=forms.TextInput({"placeholder": "PAY-1"}),
        help_text="A transition or a case checks it by naming this under 'requirement'.",
    )
    level = forms.ChoiceField(choices=LEVELS)
    text = forms.CharField(max_length=4000, widget=forms.Textarea({"rows": 3}))
    operations = forms.CharField(
        required=False,
        max_length=20_000,
        widget=forms.Textarea({**CODE, "rows": 2}),
        help_text="Optional, one a line: operations that it asks a service to offer.",
    )

    def prepare(self) -> None:
        found = (each for each in self.specification.requirements() if each["id"] == self.subject)
        stated, profiles = next(found, {}), self.specification.summary["profiles"]
        inside = [each["name"] for each in profiles if self.subject in each["requirements"]]
        operations = "\n".join(stated.get("operations", ()))
        self.initial = stated | {"operations": operations, "profiles": inside}
        if profiles:
            self._offer("profiles", [(e["name"], e["name"]) for e in profiles], required=False)

    def clean_text(self) -> str:
        return str(self.cleaned_data["text"]).replace("\r\n", "\n")

    def clean_operations(self) -> list[str]:
        return list(filter(None, map(str.strip, self.cleaned_data["operations"].splitlines())))

    def changed(self, given: Plain | None) -> Reading:
        return requirements.with_requirement(self.specification, self.subject, given)


class ProfileForm(PartForm):
    noun = "profile"
    title = forms.CharField(label="Name", max_length=LONGEST_NAME)
    description = forms.CharField(max_length=1000, required=False)

    def prepare(self) -> None:
        found = (e for e in self.specification.summary["profiles"] if e["name"] == self.subject)
        self.initial = next(found, {}) | {"title": self.subject}
        listed = (each for each in self.specification.requirements() if each["listed"])
        self._offer(
            "requirements", [(e["id"], f"{e['id']}: {clipped(e['text'], 120)}") for e in listed]
        )

    def changed(self, given: Plain | None) -> Reading:
        named = given and given | {"name": given["title"]}
        return requirements.with_profile(self.specification, self.subject, named)
