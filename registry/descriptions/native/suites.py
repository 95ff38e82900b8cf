"""Reads a native suite."""

from registry.descriptions.documents import Mapping
from registry.descriptions.expressions.parser import Names
from registry.descriptions.native.entries import Entry
from registry.descriptions.problems import Place
from registry.descriptions.suite import Case, Step, Suite

SUITE_KEYS = ("suite", "cases", "description")
CASE_KEYS = ("case", "steps", "requirement", "level", "description")
STEP_KEYS = ("call", "inputs", "expect", "set", "fault", "within", "description")


def read_suite(file: str, document: Mapping) -> Suite:
    entry = Entry(document, Place(file, document.line), "a suite", SUITE_KEYS)
    entry.require("suite", "cases")
    cases = tuple(map(_case, entry.entries("cases", "a case", CASE_KEYS)))
    return Suite(place=entry.place, name=entry.text("suite"), cases=cases)


def _case(entry: Entry) -> Case:
    entry.require("case", "steps")
    return Case(
        place=entry.place,
        name=entry.text("case"),
        steps=read_steps(entry, "steps", ()),
        requirement=entry.text("requirement"),
        level=entry.level(),
    )


def read_steps(parent: Entry, key: str, variables: tuple[str, ...]) -> tuple[Step, ...]:
    """Each step knows the variables that the steps before it have set."""
    steps = []
    for entry in parent.entries(key, "a step", STEP_KEYS):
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
        )
        steps.append(step)
        variables = (*variables, *step.set)
    return tuple(steps)
