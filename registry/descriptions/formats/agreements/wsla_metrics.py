"""Follows a WSLA parameter through its metrics and functions, to what is measured."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from math import isfinite
from urllib.parse import parse_qsl

from registry.descriptions.files.xml import Element
from registry.descriptions.formats.agreements.elements import name_of, text_at, type_of, words_in
from registry.descriptions.formats.agreements.meanings import (
    LOWER_BOUNDS,
    PERCENT,
    UPPER_BOUNDS,
    Clause,
    Unmeasurable,
    seconds_in,
)
from registry.descriptions.formats.agreements.model import EVERY_CALL

OUR_METRIC = "urn:audition:metric?"
DEFINED = ("Schedule", "Constant", "SLAParameter", "Metric")
STATISTICS: dict[str, float | str] = {
    "Mean": "mean",
    "Average": "mean",
    "Median": 50.0,
    "Max": EVERY_CALL,
}
SHARES = ("PercentageLessThanThreshold", "PercentageGreaterThanThreshold")
# These leave a quantity what it was.
CARRIERS = {"TSConstructor", "QConstructor", "TSSelect", "Round", *STATISTICS}
HTTP_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD")
MOST_DEFINITIONS = 200  # for one parameter


class Definitions:
    def __init__(self, root: Element) -> None:
        self._named: dict[tuple[str, str], list[Element]] = {}
        for element in root.iter(*(f"{{*}}{kind}" for kind in DEFINED)):
            if name := element.get("name"):
                self._named.setdefault((name_of(element), name.strip()), []).append(element)

    def behind(self, element: Element) -> list[Element]:
        """The definitions that an element needs, the nearest first."""
        found = [element]
        for each in found:  # which grows meanwhile
            for reference in each.iter(*(f"{{*}}{kind}" for kind in DEFINED)):
                target = self._target(reference, each.getparent())
                if target is not None and target not in found and len(found) <= MOST_DEFINITIONS:
                    found.append(target)
        return found[1:]

    def notes(self, element: Element) -> dict[str, str]:
        """What an export of ours put into a metric's URI, for lack of a place in WSLA."""
        uris = (text_at(each, "MetricURI") for each in self.behind(element))
        ours = next((each for each in uris if each.startswith(OUR_METRIC)), "")
        return dict(parse_qsl(ours.removeprefix(OUR_METRIC)))

    def clause(self, predicate: Element, operator: str) -> Clause:
        """Raises `Unmeasurable`."""
        chain, name = self.behind(predicate), text_at(predicate, "SLAParameter")
        metrics = [each for each in chain if name_of(each) in ("SLAParameter", "Metric")]
        functions = [each for metric in metrics for each in metric.iter("{*}Function")]
        kinds = [type_of(each) for each in functions]
        statistic = next((STATISTICS[each] for each in kinds if each in STATISTICS), None)
        clause = Clause(
            names=(name, *_names(metrics)),
            operator=operator,
            value=text_at(predicate, "Value"),
            unit=next(filter(None, (each.get("unit", "").strip() for each in metrics)), ""),
            statistic=statistic,
            window=self._window(functions),
            operation=_operation(metrics[0]) if metrics else "",
            case=self.notes(predicate).get("case", ""),
        )
        if kinds[:1] and kinds[0] in SHARES and len(metrics) > 2:
            return self._as_percentile(clause, functions[0], metrics[2:])
        if set(kinds) - CARRIERS:  # only its own name can tell what a computed quantity is
            mean = "mean" if "Divide" in kinds else None
            return replace(clause, names=clause.names[:3], statistic=statistic or mean)
        return clause

    def _as_percentile(self, clause: Clause, function: Element, below: list[Element]) -> Clause:
        """That 95% of the values are under a threshold is a bound on their 95th percentile."""
        share = _float(clause.value)
        share = share * 100 if share < 1 and clause.unit.lower() not in PERCENT else share
        # "At most 5% are greater" says the same as "at least 95% are less".
        is_floor = clause.operator in LOWER_BOUNDS
        percentile = round(share if is_floor else 100 - share, 6)
        if not 0 < percentile <= EVERY_CALL or clause.operator not in LOWER_BOUNDS + UPPER_BOUNDS:
            raise Unmeasurable(f"'{clause.operator} {clause.value}' does not bound a percentage")
        operator = "<=" if is_floor == (type_of(function) == SHARES[0]) else ">="
        value = function.find("{*}Value")
        constants = self.behind(value) if value is not None else []
        return replace(
            clause,
            names=tuple(_names(below)),
            operator=operator,
            value=words_in(constants[0] if constants else value),
            unit=next(filter(None, (each.get("unit", "").strip() for each in below)), ""),
            statistic=percentile,
        )

    def _target(self, reference: Element, near: Element | None) -> Element | None:
        if reference.get("name"):
            return None
        known = self._named.get((name_of(reference), words_in(reference)), [])
        return next((each for each in known if each.getparent() is near), next(iter(known), None))

    def _window(self, functions: list[Element]) -> float | None:
        for series in (each for each in functions if type_of(each) == "TSConstructor"):
            schedule = series.find("{*}Schedule")
            defined = self._target(schedule, None) if schedule is not None else None
            parts = defined.findall("{*}Interval/*") if defined is not None else []
            interval = sum(_float(words_in(e)) * (seconds_in(name_of(e)) or 0) for e in parts)
            if (seconds := interval * _float(text_at(series, "Window"))) > 0:
                return seconds
        return None


def _names(metrics: list[Element]) -> Iterator[str]:
    for metric in metrics:
        yield metric.get("name", "")
    for directive in (
        each for metric in metrics for each in metric.iter("{*}MeasurementDirective")
    ):
        yield type_of(directive)


def _operation(parameter: Element) -> str:
    holder = parameter.getparent()
    if holder is None or not name_of(holder).endswith("Operation"):
        return ""
    declared = text_at(holder, "SOAPOperationName")
    return declared if declared not in ("", *HTTP_METHODS) else holder.get("name", "")


def _float(text: str) -> float:
    with suppress(ValueError):
        return number if isfinite(number := float(text)) else 0
    return 0
