"""Working values for the operations that never succeeded in a run."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator

from certification.runs.models import Run
from certification.runs.supplies import LONGEST_VALUES, setbacks, supply_values
from portal.sandbox.plain import Plain
from registry.descriptions.formats.openapi.json_text import dumped, parsed
from registry.descriptions.values.paths import Path, overlap, path_text

# Together these stay under the number of fields that Django takes in one request.
OPERATIONS_A_PAGE = 20
MOST_FIELDS = 40
OF_THE_PAGES_FORM = {"form": "values", "spellcheck": "false", "autocomplete": "off"}


@dataclass
class Section:
    """One operation. `sent` are the values of its last call, and `stored` the provider's own."""

    doubt: Plain
    sent: dict[Path, Any]
    stored: dict[Path, Any]
    fields: dict[Path, forms.BoundField]
    pasted: forms.BoundField
    errors: Sequence[str] = ()

    def text(self) -> str:
        """What was left as it was sent is not fixed: it may be an id that only that run had."""
        if self.pasted.data and self.pasted.data.strip():
            return str(self.pasted.data)
        values = dict(self.stored)
        for path, field in self.fields.items():
            if not field.data:
                values.pop(path, None)
            elif field.data != field.initial:
                values[path] = _read(field.data, (self.sent | self.stored)[path])
        return dumped(_nested(values)) if values else ""


class ValuesForm(forms.Form):
    def __init__(self, run: Run, page: object = None, data: Any = None) -> None:
        super().__init__(data, label_suffix="")
        self.service, self.setbacks = run.service, setbacks(run)
        self.page = Paginator(self.setbacks, OPERATIONS_A_PAGE).get_page(str(page))
        stored = self.service.inputs
        self.sections = [
            self._section(f"values-{number}", doubt, stored.get(doubt["operation"], "{}"))
            for number, doubt in enumerate(self.page, self.page.start_index())
        ]

    def save(self) -> bool:
        """False if some values do not fit, which the form then says."""
        if not self.is_valid():
            return False
        sections = {each.doubt["operation"]: each for each in self.sections}
        try:
            supply_values(self.service, {name: each.text() for name, each in sections.items()})
        except ValidationError as error:
            if hasattr(error, "error_dict"):
                for name, messages in error.message_dict.items():
                    sections[name].errors = messages
            else:
                self.add_error(None, error)
            return False
        return True

    def _section(self, prefix: str, doubt: Plain, stored_text: str) -> Section:
        sent = dict(_flat(doubt["steps"][-1]["inputs"], ())) if doubt["steps"] else {}
        stored = dict(_flat(parsed(stored_text), ()))
        shown = {p: v for p, v in sent.items() if not any(overlap(p, s) for s in stored if s != p)}
        fields = {}
        for path, value in islice((shown | stored).items(), MOST_FIELDS):
            # Named by path, so that a page left open still means the same fields.
            name = f"{prefix}-{dumped(path).encode().hex()}"
            fields[path] = self._add(name, path_text(path), forms.TextInput, _written(value))
        label = "Paste a request that works" if not fields else "Or paste a request that works"
        return Section(doubt, sent, stored, fields, self._add(prefix, label, forms.Textarea))

    def _add(
        self, name: str, label: str, widget: type[forms.Widget], initial: str = ""
    ) -> forms.BoundField:
        self.fields[name] = forms.CharField(
            label=label,
            initial=initial,
            required=False,
            strip=False,
            max_length=LONGEST_VALUES,
            widget=widget(OF_THE_PAGES_FORM),
        )
        return self[name]


def _flat(values: Plain, path: Path) -> Iterator[tuple[Path, Any]]:
    for name, value in values.items():
        if isinstance(value, dict) and value:
            yield from _flat(value, (*path, name))
        else:
            yield (*path, name), value


def _nested(values: dict[Path, Any]) -> dict[Any, Any]:
    whole: dict[Any, Any] = {}
    for path, value in values.items():
        holder = whole
        for name in path[:-1]:
            holder = holder.setdefault(name, {})
        holder[path[-1]] = value
    return whole


def _written(value: Any) -> str:
    """As a browser sends it back: a field of one line drops line breaks."""
    return value.replace("\r", "").replace("\n", "") if isinstance(value, str) else dumped(value)


def _read(text: str, before: Any) -> Any:
    """The schema has the last word on the type, but it may allow several."""
    if not isinstance(before, str):
        with suppress(ValueError, ArithmeticError, RecursionError):
            return parsed(text)
    return text
