"""Service levels in the native YAML: reads them, and writes them back."""

import re
from typing import Any, get_args

from registry.descriptions.exports.documents import dump
from registry.descriptions.files import xml
from registry.descriptions.files.documents import Mapping
from registry.descriptions.formats.agreements.elements import name_of
from registry.descriptions.formats.agreements.meanings import seconds_in
from registry.descriptions.formats.agreements.model import (
    EVERY_CALL,
    SHARES,
    USUAL_WINDOW,
    Agreement,
    Metric,
    Objective,
    span_text,
)
from registry.descriptions.formats.native.entries import Entry
from registry.descriptions.problems import Place
from registry.descriptions.wording import series

METRICS: tuple[Metric, ...] = get_args(Metric)
PARTIES = ("provider", "subscriber", "starts", "ends")
OBJECTIVE_KEYS = (
    *("objective", *METRICS, "percentile", "case", "operation", "window", "baseline"),
    *("unmeasurable", "terms", "wsla", "description"),
)
FIGURE = re.compile(r"(\d{1,12}(?:\.\d{1,20})?|\.\d{1,20})\s*(%|[a-zA-Zµμ]*)")


def read_levels(file: str, document: Mapping) -> Agreement:
    keys = ("levels", "objectives", "description", *PARTIES)
    entry = Entry(document, Place(file, document.line), "a file of service levels", keys)
    entry.require("levels")
    entries = entry.entries("objectives", "an objective", OBJECTIVE_KEYS)
    return Agreement(
        name=entry.text("levels"),
        objectives=list(map(_objective, entries)),
        provider=entry.text("provider"),
        subscriber=entry.text("subscriber"),
        starts=entry.text("starts"),
        ends=entry.text("ends"),
    )


def levels_yaml(agreement: Agreement) -> str:
    parties = {key: value for key in PARTIES if (value := getattr(agreement, key))}
    objectives = [_keys(each) for each in agreement.objectives]
    return dump({"levels": agreement.name, **parties, "objectives": objectives})


def _objective(entry: Entry) -> Objective:
    entry.require("objective")
    name, reason = entry.text("objective"), entry.text("unmeasurable")
    metrics = [each for each in METRICS if each in entry]
    if reason and not metrics:
        return Objective(name=name, reason=reason, terms=entry.text("terms"), wsla=_wsla(entry))
    if len(metrics) != 1:
        entry.refuse("objective", f"an objective has exactly one of {series(METRICS, 'or')}.")
    metric = metrics[0]
    _check_keys(entry, metric)
    window = _figure(entry, "window", "response_time") if "window" in entry else None
    return Objective(
        name=name,
        metric=metric,
        limit=_figure(entry, metric, metric),
        percentile=_percentile(entry),
        case=entry.text("case"),
        operation=entry.text("operation"),
        window=window or (USUAL_WINDOW if metric in SHARES else None),
        baseline=_figure(entry, "baseline", metric) if "baseline" in entry else None,
        reason=reason,
    )


def _check_keys(entry: Entry, metric: Metric) -> None:
    for key in ("case", "operation", "percentile"):
        if metric in SHARES and key in entry:
            entry.refuse(key, f"'{metric}' is of the whole service, and takes no '{key}'.")
    for key in ("operation", "window"):
        if "case" in entry and key in entry:
            entry.refuse(key, f"an objective for a case takes no '{key}'. Remove one of them.")
    if metric == "throughput" and "case" not in entry:
        entry.refuse(metric, "'throughput' needs a 'case', since no load is applied to a service.")


def _figure(entry: Entry, key: str, metric: Metric) -> float:
    found = FIGURE.fullmatch(text := entry.text(key).strip())
    number, unit = (float(found[1]), found[2]) if found else (-1.0, "")
    if metric in SHARES:
        value = round(number / 100, 12) if unit == "%" else -1 if unit else number
        if not 0 <= value <= 1:
            entry.refuse(key, f"'{key}' is a share such as 99.5% or 0.995, not '{text}'.")
        return value
    if metric == "throughput":
        if number <= 0 or unit:
            entry.refuse(key, f"'{key}' is a number of calls a second, such as 20, not '{text}'.")
        return number
    if (value := round(number * (seconds_in(unit or "s") or 0), 9)) <= 0:
        entry.refuse(key, f"'{key}' is a time such as 250 ms, 1.5 s or 30 d, not '{text}'.")
    return value


def _percentile(entry: Entry) -> float | None:
    if "percentile" not in entry:
        return None
    found = FIGURE.fullmatch(text := entry.text("percentile"))
    if not (found and found[2] in ("", "%") and 1 <= float(found[1]) <= EVERY_CALL):
        entry.refuse("percentile", f"'percentile' is from 1 to 100, such as 95, not '{text}'.")
    return float(found[1])


def _wsla(entry: Entry) -> str:
    if text := entry.text("wsla"):
        kept = xml.parse(str(entry.place_of("wsla")), text.encode())
        if not (len(kept) and len(kept[-1]) and name_of(kept[-1]) == "ServiceLevelObjective"):
            entry.refuse("wsla", "'wsla' is not as an import wrote it. Remove it.")
    return text


def _keys(objective: Objective) -> dict[str, Any]:
    def figure(value: float) -> float | str:
        return objective.figure(value) if objective.metric in SHARES else value

    limit = {str(objective.metric): figure(objective.limit)} if objective.metric else {}
    rest = {
        "percentile": objective.percentile,
        "case": objective.case,
        "operation": objective.operation,
        "window": objective.window and span_text(objective.window),
        "baseline": objective.baseline and figure(objective.baseline),
        "unmeasurable": objective.reason,
        "terms": objective.terms,
        "wsla": objective.wsla,
    }
    return {"objective": objective.name, **limit, **{k: each for k, each in rest.items() if each}}
