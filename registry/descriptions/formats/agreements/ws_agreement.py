"""Reads a WS-Agreement agreement, offer or template.

The standard leaves the language of its conditions open, so this reads the usual ways to write one.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from registry.descriptions.files.xml import Element
from registry.descriptions.formats.agreements.elements import attribute, name_of, text_at, words_in
from registry.descriptions.formats.agreements.meanings import (
    Clause,
    Unmeasurable,
    objective_of,
    seconds_in,
)
from registry.descriptions.formats.agreements.model import Agreement, Objective
from registry.descriptions.formats.agreements.wsla_writer import kept_clauses
from registry.descriptions.problems import Place, Problem
from registry.descriptions.values.moments import Moment
from registry.descriptions.wording import clipped

SPELLINGS = {
    "<=": "<= ≤ le lte leq lessequal lessorequal lessthanorequal lessthanorequalto atmost",
    "<": "< lt less lessthan below under",
    ">=": ">= ≥ ge gte geq greaterequal greaterorequal greaterthanorequal atleast",
    ">": "> gt greater greaterthan above",
    "=": "= == eq equal equals",
}
OPERATORS = {word: symbol for symbol, words in SPELLINGS.items() for word in words.split()}
NUMBER = r"[-+]?\d*\.?\d+(?:[eE][-+]?\d+)?"
QUANTITY = r"(?:\$?(?P<name>[^\W\d][\w.:/()-]*)\s*)??"
COMPARISON = re.compile(
    rf"{QUANTITY}(?P<operator>[<>=]=?|[≤≥]|(?<!\w)[A-Za-z_]+(?=\s))\s*"
    rf"(?:(?P<number>{NUMBER})\s*(?P<unit>%|[^\W\d][\w/]*)?|(?P<value>\S+))"
)
BETWEEN = re.compile(rf"{QUANTITY}between\s*\(\s*({NUMBER})\s*,\s*({NUMBER})\s*\)", re.IGNORECASE)
LONGEST_TERMS = 400


def read_ws_agreement(file: str, root: Element) -> Agreement:
    context = root.find("{*}Context")
    parties = [text_at(context, f"Agreement{role}") for role in ("Responder", "Initiator")]
    if text_at(context, "ServiceProvider").endswith("Initiator"):
        parties.reverse()
    agreement = Agreement(
        name=text_at(root, "Name") or attribute(root, "AgreementId") or "Agreement",
        objectives=[],
        provider=parties[0],
        subscriber=parties[1],
        ends=re.sub(r"(T.*[+-]\d\d)(\d\d)$", r"\1:\2", text_at(context, "ExpirationTime")),
        language="ws-agreement",
    )
    variables = {attribute(each, "Name"): each for each in root.iter("{*}Variable")}
    for number, term in enumerate(root.iter("{*}GuaranteeTerm"), 1):
        name = attribute(term, "Name") or f"#{number}"
        for objective, assumed in _objectives(term, name, variables):
            agreement.objectives.append(objective)
            if assumed:
                problem = Problem(Place(file, term.sourceline), f"'{objective.name}' {assumed}.")
                agreement.warnings.append(problem)
    return agreement


def _objectives(
    term: Element, name: str, variables: dict[str, Element]
) -> Iterator[tuple[Objective, str]]:
    level = term.find("{*}ServiceLevelObjective")
    target = next(term.iter("{*}CustomServiceLevel", "{*}Target"), level)
    quantity, text = text_at(level, "KPITarget/{*}KPIName"), _constraint(target)
    clauses = _clauses(text, quantity) or _structured(target, quantity or name)
    if not clauses:
        terms = clipped(text if quantity in text else f"{quantity}: {text}", LONGEST_TERMS)
        yield Objective(name=name, reason="it is no comparison with a limit", terms=terms), ""
        return
    clauses = [_explained(each, term, variables) for each in clauses]
    names = (f"{name} ({number})" if clauses[1:] else name for number, _ in enumerate(clauses, 1))
    parts = [_objective(term, *each) for each in zip(names, clauses, strict=True)]
    if any(objective.is_measurable for objective, _ in parts):
        yield from parts
    else:
        yield _unmeasurable(name, clauses, parts[0][0].reason), ""


def _objective(term: Element, name: str, clause: Clause) -> tuple[Objective, str]:
    try:
        _check_scope(term)
        return objective_of(name, clause)
    except Unmeasurable as reason:
        return _unmeasurable(name, [clause], str(reason)), ""


def _unmeasurable(name: str, clauses: list[Clause], reason: str) -> Objective:
    terms = " and ".join(f"({each})" for each in clauses) if clauses[1:] else str(clauses[0])
    is_numeric = all(re.fullmatch(NUMBER, each.value) for each in clauses)
    wsla = kept_clauses(name, clauses) if is_numeric else ""
    return Objective(name=name, reason=reason, terms=terms, wsla=wsla)


def _check_scope(term: Element) -> None:
    if attribute(term, "Obligated").endswith("Consumer"):
        raise Unmeasurable("it binds the consumer, not the provider")
    condition = term.find("{*}QualifyingCondition")
    if condition is not None and (len(condition) or words_in(condition) not in ("", "true")):
        raise Unmeasurable(f"it depends on a condition: {clipped(words_in(condition), 120)}")
    if any(name_of(e) in ("ExactlyOne", "OneOrMore") and len(e) > 1 for e in term.iterancestors()):
        raise Unmeasurable("it is one of several alternatives, and none has been chosen")


def _constraint(target: Element | None) -> str:
    inner = target.iter("{*}Constraint", "{*}constraint") if target is not None else iter(())
    text = words_in(next(inner, target))
    with suppress(ValueError, KeyError, TypeError, RecursionError):
        return str(json.loads(text)["constraint"]).strip()
    return text


def _clauses(text: str, quantity: str) -> list[Clause]:
    """Nothing, unless all of the text is understood."""
    if len(text) > LONGEST_TERMS:
        return []
    clauses = []
    for part in re.split(r"\s+(?:and|AND|&&)\s+", text):
        found = BETWEEN.fullmatch(part) or COMPARISON.fullmatch(part)
        if not (found and (names := tuple(filter(None, (found["name"], quantity))))):
            return []
        if found.re is BETWEEN:
            clauses += [Clause(names=names, operator=">=", value=found[2])]
            clauses += [Clause(names=names, operator="<=", value=found[3])]
        elif operator := _operator(found["operator"]):
            value, unit = found["number"] or found["value"], found["unit"] or ""
            clauses.append(Clause(names=names, operator=operator, value=value, unit=unit))
        else:
            return []
    return clauses


def _operator(word: str) -> str:
    return OPERATORS.get(re.sub(r"[\s_-]", "", word.lower()).removeprefix("is"), "")


def _structured(target: Element | None, quantity: str) -> list[Clause]:
    """One operator and one value, as elements or attributes at any depth."""
    found: dict[str, list[str]] = {}
    for element in target.iter() if target is not None else ():
        found.setdefault(name_of(element).lower(), []).append(words_in(element))
        for key in ("operator", "value", "unit", "type"):
            found.setdefault(key, []).extend(filter(None, [attribute(element, key)]))
        if _operator(name_of(element)):
            found.setdefault("operator", []).append(name_of(element))
    operators = [
        each
        for key in ("operator", "predicate", "type")
        for each in found.get(key, ())
        if _operator(each)
    ]
    values = [each for each in found.get("value", ()) if each]
    if len(operators) != 1 or len(values) != 1:
        return []
    named = (each for key in ("parameter", "metric", "basicmetric") for each in found.get(key, ()))
    is_mean = any(each.endswith(("Mean", "Average")) for each in found["type"])
    return [
        Clause(
            names=tuple(filter(None, (*named, quantity))),
            operator=_operator(operators[0]),
            value=values[0],
            unit=next(iter(found["unit"]), ""),
            statistic="mean" if is_mean else None,
        )
    ]


def _explained(clause: Clause, term: Element, variables: dict[str, Element]) -> Clause:
    """With what the term and the variable's declaration add."""
    variable = variables.get(clause.names[0])
    metric = re.split(r"[:/#]", attribute(variable, "Metric"))[-1]
    unit = attribute(variable, "Unit") or (metric if seconds_in(metric) else "")
    window = None
    with suppress(ValueError):
        interval = words_in(term.find(".//{*}AssessmentInterval/{*}TimeInterval"))
        window = max(float(Moment.parse("duration", interval).position), 0) if interval else None
    return replace(clause, names=(*clause.names, metric), unit=clause.unit or unit, window=window)
