"""The protocol editor's form, and the form that binds a drawing's labels."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from frontend.forms.widgets import CODE
from frontend.holders import Holder, revise
from portal.sandbox.plain import Plain
from registry.services.models import Service
from registry.specifications import revising
from registry.specifications.drafting import Draft
from registry.specifications.reading import Reading

MEANINGS = {"call": "A call", "automatic": "Taken at once", "ignore": "Left out"}
ROW = ("meaning", "call", "inputs", "set", "requirement")


class RevisionForm(forms.Form):
    """`base` names the specification that the page was made from."""

    def __init__(self, holder: Holder, data: Any) -> None:
        super().__init__(data, label_suffix="")
        self.holder = holder
        self.parameters: list[forms.BoundField] = []

    def save(self) -> Holder | None:
        try:
            if self.data.get("base") != str(self.holder.specification_id):
                raise ValidationError(revising.CHANGED_MEANWHILE)
            if self.is_valid() and (reading := self.reading()):
                return revise(self.holder, reading, self._params(reading))
        except ValidationError as error:
            self.add_error(None, error.messages)
        return None

    def reading(self) -> Reading | None:
        raise NotImplementedError

    def _params(self, reading: Reading) -> dict[str, str]:
        """Asks for those that the change brings with it."""
        if not isinstance(self.holder, Service):
            return {}
        names = [name for name in reading.summary["params"] if name not in self.holder.params]
        for name in names:
            widget = forms.PasswordInput({"autocomplete": "off"}, render_value=True)
            self.fields[f"param-{name}"] = forms.CharField(label=f"Parameter {name}", widget=widget)
            self.parameters.append(self[f"param-{name}"])
        return {name: self.data.get(f"param-{name}", "")[:4000] for name in names}


class EditorForm(RevisionForm):
    text = forms.CharField(
        label="The protocol, as YAML",
        strip=False,
        widget=forms.Textarea({**CODE, "wrap": "off", "rows": 28}),
    )
    draft: Draft | None = None

    def __init__(self, holder: Holder, number: int, data: Any) -> None:
        super().__init__(holder, data)
        self.number = number

    def reading(self) -> Reading | None:
        self.draft = revising.draft_of(
            self.holder.specification, self.number, self.cleaned_data["text"]
        )
        return self.draft.reading


class BindingForm(RevisionForm):
    """Fields are named after their labels, so answers find their rows in a changed drawing too."""

    def __init__(self, holder: Holder, number: int, data: Any) -> None:
        super().__init__(holder, data)
        self.number = number
        self.sheet = sheet = revising.sheet_of(holder.specification, number)
        self._add("variables", "Variables", sheet["variables"], "key: null")
        self._add("inputs", "Inputs of every call", sheet["inputs"], "key: =key")
        self.labels = [row | {"fields": self._row(row)} for row in sheet["labels"]]
        self.phrases = [
            self._add(f"phrase {each['text']}", each["text"], each["meaning"])
            for each in sheet["phrases"]
        ]

    def reading(self) -> Reading:
        changed = {n: self.cleaned_data[n] for n in self.changed_data if n in self.data}
        changes: Plain = {key: changed[key] for key in ("variables", "inputs") if key in changed}
        rows = {
            row["label"]: {
                k: changed[f.name] for k, f in row["fields"].items() if f.name in changed
            }
            for row in self.labels
        }
        changes["labels"] = {label: row for label, row in rows.items() if row}
        changes["phrases"] = {f.label: changed[f.name] for f in self.phrases if f.name in changed}
        return revising.bound(self.holder.specification, self.number, changes)

    def _row(self, row: Plain) -> dict[str, forms.BoundField]:
        names = {key: f"{key} {row['label']}" for key in ROW}
        fields = {
            "meaning": self._add(names["meaning"], "Meaning", row["meaning"]),
            "call": self._add(names["call"], "Operation", row["call"]),
            "inputs": self._add(names["inputs"], "Inputs", row["inputs"], "field: value"),
            "set": self._add(names["set"], "Set", row["set"], "variable: result.field"),
            "requirement": self._add(names["requirement"], "Requirement", row["requirement"]),
        }
        meaning = fields["meaning"].field
        meaning.widget = forms.Select({"id": meaning.widget.attrs["id"]}, list(MEANINGS.items()))
        fields["call"].field.widget.attrs["list"] = "operations"
        fields["requirement"].field.widget.attrs["list"] = "requirements"
        return fields

    def _add(self, name: str, label: str, initial: str, example: str = "") -> forms.BoundField:
        """With an `example`, the field takes a mapping in YAML."""
        attrs = {**CODE, "id": f"field-{len(self.fields)}"}
        lines = forms.Textarea({**attrs, "rows": 2, "placeholder": example})
        self.fields[name] = forms.CharField(
            label=label,
            initial=initial,
            required=False,
            max_length=20_000,
            widget=lines if example else forms.TextInput(attrs),
        )
        return self[name]
