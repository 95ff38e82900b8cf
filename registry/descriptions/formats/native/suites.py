"""Reads a native suite. `native.scripts` has the keys that go beyond plain calls."""

import re
from collections import Counter

from registry.descriptions.expressions.nodes import Node
from registry.descriptions.expressions.parser import Names
from registry.descriptions.files.documents import Mapping
from registry.descriptions.formats.native.entries import Entry, plain
from registry.descriptions.formats.native.pins import PIN_KEYS, read_deadline, read_fields, read_pin
from registry.descriptions.formats.native.scripts import (
    CHECK_KEYS,
    INTERLUDE_KEYS,
    flag,
    read_check,
    read_interlude,
    read_message,
)
from registry.descriptions.literal.templates import PARAMS, names_in
from registry.descriptions.model.suite import Action, Case, Jump, Label, Let, Step, Suite
from registry.descriptions.problems import Place, SpecificationError, did_you_mean

SUITE_KEYS = ("suite", "cases", "soft", "description")
CASE_KEYS = (
    *("case", "steps", "requirement", "level", "description"),
    *("variables", "takes", "gives", "cookies", "disabled", "unrunnable", "omitted"),
)
STEP_KEYS = ("call", "inputs", "expect", "set", "fault", "within", "description")
ACTION_KEYS = (
    *(*STEP_KEYS, "name", "send", "checks", "may_fault", "headers", "deadline", "located"),
    *PIN_KEYS,
    *(key for kind, others in INTERLUDE_KEYS.items() for key in (kind, *others)),
)
HEADER_NAME = re.compile(r"[A-Za-z0-9_-]+")

Chosen = dict[str, tuple[str, ...]]


def read_suite(file: str, document: Mapping) -> Suite:
    entry = Entry(document, Place(file, document.line), "a suite", SUITE_KEYS)
    entry.require("suite", "cases")
    chosen = entry.entry("soft")
    soft = {operation: read_fields(chosen, operation) for operation in chosen.values}
    cases = tuple(_case(each, soft) for each in entry.entries("cases", "a case", CASE_KEYS))
    called = {step.call for case in cases for step in case.script if isinstance(step, Step)}
    for operation in soft:
        if operation not in called and (hint := did_you_mean(operation, called - soft.keys())):
            chosen.refuse(operation, f"no step calls '{operation}'.{hint}")
    return Suite(place=entry.place, name=entry.text("suite"), cases=cases, soft=soft)


def read_steps(parent: Entry, key: str, variables: tuple[str, ...]) -> tuple[Step, ...]:
    """Plain calls. Each knows the variables that the steps before it have set."""
    steps = []
    for entry in parent.entries(key, "a step", STEP_KEYS):
        steps.append(_step(entry, variables))
        variables = (*variables, *steps[-1].set)
    return tuple(steps)


def _case(entry: Entry, soft: Chosen) -> Case:
    entry.require("case")
    variables, takes = plain(entry.entry("variables").values), entry.texts("takes")
    case = Case(
        place=entry.place,
        name=entry.text("case"),
        script=_script(entry, (*variables, *takes), soft),
        requirement=entry.text("requirement"),
        level=entry.level(),
        variables=variables,
        takes=takes,
        gives=entry.texts("gives"),
        cookies=flag(entry, "cookies", default=True),
        disabled=flag(entry, "disabled"),
        unrunnable=entry.text("unrunnable"),
        omitted=entry.texts("omitted"),
    )
    if not (case.disabled or case.unrunnable):
        entry.require("steps")
        if not case.steps:
            entry.refuse("steps", "a case needs a step with a 'call'.")
        _check_labels(case)
        _check_placeholders(case)
    return case


def _script(case: Entry, variables: tuple[str, ...], soft: Chosen) -> tuple[Action, ...]:
    script: list[Action] = []
    for entry in case.entries("steps", "a step", ACTION_KEYS):
        kind = next((each for each in INTERLUDE_KEYS if each in entry), None)
        if kind:
            script.append(read_interlude(entry, kind))
        else:
            step = _step(entry, variables)
            step.pin = read_pin(entry, Names(variables), soft.get(step.call, ()))
            step.deadline = read_deadline(entry, sum(isinstance(each, Step) for each in script))
            script.append(step)
        variables = (*variables, *_set_by(script[-1]))
    return tuple(script)


def _step(entry: Entry, variables: tuple[str, ...]) -> Step:
    entry.require("call")
    names = Names(variables)
    step = Step(
        place=entry.place,
        call=entry.text("call"),
        inputs=entry.inputs("inputs", names),
        expect=entry.expressions("expect", names),
        set=entry.assignments(names),
        fault=entry.text("fault") or None,
        within=entry.seconds("within"),
        name=entry.text("name"),
        send=read_message(entry),
        checks=tuple(map(read_check, entry.entries("checks", "a check", CHECK_KEYS))),
        may_fault=flag(entry, "may_fault"),
        headers=_headers(entry, names),
        located=entry.text("located"),
    )
    for key in ("when", "if_empty"):
        if key in entry:
            entry.refuse(key, f"a step with a 'call' has no key '{key}'.")
    if step.send and any("input" in each.roots for each in (*step.expect, *step.set.values())):
        entry.refuse("send", "a step with 'send' has no inputs that an expression could name.")
    return step


def _headers(step: Entry, names: Names) -> dict[str, Node]:
    entry = step.entry("headers")
    if entry.values and "send" in step:
        step.refuse("headers", "a step with 'send' has its 'headers' inside that.")
    for name in entry.values:
        if not HEADER_NAME.fullmatch(name):
            entry.refuse(name, f"'{name}' cannot be the name of a header.")
    return {name: entry.value(name, names) for name in entry.values}


def _set_by(action: Action) -> list[str]:
    if isinstance(action, Step):
        messages = (f"{action.name}.{each}" for each in ("Request", "Response") if action.name)
        return [*action.set, *messages, *filter(None, [action.located])]
    return list(action.values) if isinstance(action, Let) else []


def _check_labels(case: Case) -> None:
    labels = Counter(each.name for each in case.script if isinstance(each, Label))
    for each in case.script:
        if isinstance(each, Label) and labels[each.name] > 1:
            raise SpecificationError.at(each.place, f"the label '{each.name}' is used twice.")
        if isinstance(each, Jump) and each.label not in labels:
            hint = did_you_mean(each.label, labels)
            raise SpecificationError.at(each.place, f"there is no label '{each.label}'.{hint}")


def _check_placeholders(case: Case) -> None:
    known = {*case.variables, *case.takes, *(n for each in case.script for n in _set_by(each))}
    uses = [(each.place, name) for each in case.script for name in names_in(each)]
    for place, name in (*uses, *((case.place, name) for name in case.gives)):
        if name not in known and not name.startswith(PARAMS):
            hint = did_you_mean(name, known)
            raise SpecificationError.at(place, f"there is no variable '{name}'.{hint}")
