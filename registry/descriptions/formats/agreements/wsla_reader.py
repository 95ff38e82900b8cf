"""Reads a WSLA 1.0 agreement."""

from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace

from lxml import etree

from registry.descriptions.files.xml import Element
from registry.descriptions.formats.agreements.elements import attribute, name_of, text_at, type_of
from registry.descriptions.formats.agreements.meanings import Unmeasurable, objective_of
from registry.descriptions.formats.agreements.model import Agreement, Objective
from registry.descriptions.formats.agreements.wsla_metrics import Definitions
from registry.descriptions.formats.agreements.wsla_writer import ALWAYS, OPERATORS, kept
from registry.descriptions.problems import Place, Problem

SYMBOLS = {name: symbol for symbol, name in OPERATORS.items()}
NEGATED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "<>"}


def read_wsla(file: str, root: Element) -> Agreement:
    levels = list(root.iter("{*}ServiceLevelObjective"))
    levels = [each for each in levels if each.get("name") or len(each)]  # others are references
    periods = [period for each in levels for period in _periods(each)]
    starts = min((start for start, _ in periods if start), default="")
    ends = max((end for _, end in periods if end), default="")
    agreement = Agreement(
        name=attribute(root, "name") or "Agreement",
        objectives=[],
        provider=attribute(root.find(".//{*}ServiceProvider"), "name"),
        subscriber=attribute(root.find(".//{*}ServiceConsumer"), "name"),
        starts="" if starts == ALWAYS[0] else starts,
        ends="" if ends == ALWAYS[1] else ends,
        language="wsla",
    )
    reader = _Reader(file, agreement, Definitions(root), (starts, ends))
    for number, level in enumerate(levels, 1):
        agreement.objectives += reader.objectives(level, attribute(level, "name") or f"#{number}")
    for action in root.iter("{*}ActionGuarantee"):
        message = f"'{attribute(action, 'name')}' promises an action, which is not checked."
        agreement.warnings.append(Problem(Place(file, action.sourceline), message))
    return agreement


class _Reader:
    def __init__(
        self, file: str, agreement: Agreement, definitions: Definitions, period: tuple[str, str]
    ) -> None:
        self.file, self.agreement, self.definitions = file, agreement, definitions
        self.period = period

    def objectives(self, level: Element, name: str) -> list[Objective]:
        """One for each part of an `And`, unless none of them can be measured."""
        whole = level.find("{*}Expression")
        if len(parts := list(_conjuncts(whole))) < 2:
            return [self._objective(level, next(iter(parts), None), name)]
        split = [self._objective(level, e, f"{name} ({n})") for n, e in enumerate(parts, 1)]
        if any(each.is_measurable for each in split):
            return split
        return [self._unmeasurable(level, whole, name, split[0].reason)]

    def _objective(self, level: Element, part: Element | None, name: str) -> Objective:
        try:
            return self._measurable(level, part, name)
        except Unmeasurable as reason:
            return self._unmeasurable(level, part, name, str(reason))

    def _measurable(self, level: Element, part: Element | None, name: str) -> Objective:
        if part is None:
            raise Unmeasurable("it states no condition")
        notes, obliged = self.definitions.notes(part), text_at(level, "Obliged")
        if "reason" in notes:
            raise Unmeasurable(notes["reason"])
        if obliged and self.agreement.provider not in ("", obliged):
            raise Unmeasurable(f"it binds {obliged}, not the provider")
        is_masked = level.find("{*}Validity/{*}ConditionTime") is not None
        if is_masked or self.period not in (_periods(level) or [self.period]):
            raise Unmeasurable("it holds for only a part of the agreement's time")
        objective, assumed = objective_of(name, self.definitions.clause(*_comparison(part)))
        if assumed:
            place = Place(self.file, level.sourceline)
            self.agreement.warnings.append(Problem(place, f"'{name}' {assumed}."))
        with suppress(KeyError, ValueError):
            objective = replace(objective, baseline=float(notes["baseline"]))
        return objective

    def _unmeasurable(
        self, level: Element, part: Element | None, name: str, reason: str
    ) -> Objective:
        if part is None:
            return Objective(name=name, reason=reason)
        copy = deepcopy(level)
        copy.set("name", name)
        copy.replace(copy.findall("{*}Expression")[0], deepcopy(part))
        notes = self.definitions.notes(part)
        needed = self.definitions.behind(copy)
        terms = notes.get("terms") or self._told(part)
        wsla = etree.tostring(kept(map(deepcopy, needed), copy), encoding="unicode")
        return Objective(name=name, reason=reason, terms=terms, wsla=wsla)

    def _told(self, expression: Element) -> str:
        if not len(expression):
            return "nothing"
        inner, kind = expression[0], name_of(expression[0])
        if kind != "Predicate":
            parts = [f"({self._told(each)})" for each in inner]
            return f"not {parts[0]}" if len(parts) == 1 else f" {kind.lower()} ".join(parts)
        parameter, kind = text_at(inner, "SLAParameter"), type_of(inner)
        unit = next((each.get("unit", "") for each in self.definitions.behind(inner)), "")
        return f"{parameter} {SYMBOLS.get(kind, kind)} {text_at(inner, 'Value')} {unit}".strip()


def _periods(level: Element) -> list[tuple[str, str]]:
    return [
        (text_at(e, "Start") or text_at(e, "StartDate"), text_at(e, "End") or text_at(e, "EndDate"))
        for e in level.findall("{*}Validity")
    ]


def _conjuncts(expression: Element | None) -> Iterator[Element]:
    if expression is not None and len(expression) and name_of(expression[0]) == "And":
        for each in expression[0]:
            yield from _conjuncts(each)
    elif expression is not None and len(expression):
        yield expression


def _comparison(expression: Element) -> tuple[Element, str]:
    inner = expression[0]
    if name_of(inner) == "Not" and len(inner) and len(inner[0]):
        predicate, operator = _comparison(inner[0])
        return predicate, NEGATED.get(operator, "=")
    if name_of(inner) != "Predicate":
        raise Unmeasurable("it depends on another condition")
    if type_of(inner) not in SYMBOLS:
        raise Unmeasurable("it compares nothing with a limit")
    return inner, SYMBOLS[type_of(inner)]
