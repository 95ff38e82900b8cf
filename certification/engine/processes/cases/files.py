"""Cases as YAML or JSON, to be edited, kept and run again."""

from typing import Any, cast, get_args

from certification.engine.processes.cases.model import (
    TYPES,
    Action,
    Behaviour,
    Case,
    Output,
    Rules,
    Step,
)
from certification.engine.processes.cases.playing import called
from certification.engine.processes.harness import declared_fault
from certification.engine.processes.messages import flaw_in, plain
from certification.engine.processes.running.trees import text_of
from certification.engine.values.injection import KINDS, Injection, Kind
from registry.descriptions.exports.documents import dump
from registry.descriptions.files.documents import read_documents
from registry.descriptions.formats.bpel.model import Process
from registry.descriptions.formats.native.entries import Entry
from registry.descriptions.problems import Place, Problem, SpecificationError, did_you_mean
from registry.descriptions.wording import series

CASE_KEYS = ("case", "type", "about", "level", "applies", "artefacts", "steps", "expect", "history")
ACTIONS: tuple[Action, ...] = get_args(Action)
STEP_KEYS = (*ACTIONS, "at", "fault", "inject", "seconds", "variant", "values")
OUTCOMES = ("completed", "faulted", "exited", "waiting", "stuck", "overran")
LONGEST_WAIT = 10**12


def write_cases(process: str, cases: list[Case]) -> str:
    """`process` is its name."""
    return dump(plain({"process": process, "cases": [each.as_data() for each in cases]}))


def read_cases(name: str, content: bytes) -> list[Case]:
    """Raises `SpecificationError`, with the line."""
    documents = read_documents(name, content)
    top = Entry(
        next(iter(documents), None), Place(name, 1), "a file of cases", ("process", "cases")
    )
    top.require("cases")
    cases: dict[str, Case] = {}
    for entry in top.entries("cases", "a case", CASE_KEYS):
        if (case := _case(entry)).name in cases:
            entry.refuse("case", f"two cases are called '{case.name}'. Rename one.")
        cases[case.name] = case
    return list(cases.values())


def read_case(name: str, content: bytes) -> Case:
    """One case on its own, as `Case.as_data` gives it."""
    document = next(iter(read_documents(name, content)), None)
    return _case(Entry(document, Place(name, 1), "a case", CASE_KEYS))


def misfits(case: Case, process: Process) -> list[Problem]:
    """Where a case does not fit this version of the process. It can be run all the same."""
    found = []
    for step in (each for each in case.steps if each.action != "wait"):
        offered = {each.name: each.operation for each in process.inbound}
        is_sent = step.action == "send"
        operation = offered.get(step.operation) if is_sent else called(process, step.operation)
        if operation is None:
            known = offered if is_sent else [each.request.name for each in process.invokes]
            hint = did_you_mean(step.operation, known)
            found.append(Problem(step.place, f"the process has no '{step.operation}'.{hint}"))
            continue
        form = operation.output if step.action == "answer" else operation.input
        form = declared_fault(operation, step.fault)[1] if step.fault else form
        is_checked = case.type != 4 and (step.values or step.action != "answer")
        if form and is_checked and (flaw := flaw_in(form, step.values)):
            found.append(Problem(step.place, f"these values break the schema: {flaw}."))
    return found


def _case(entry: Entry) -> Case:
    entry.require("case", "steps")
    kind = int(_word(entry, "type", tuple(map(str, TYPES))) or 2)
    rules = entry.entry("applies", ("versions", "except", "needs"))
    return Case(
        name=entry.text("case"),
        type=kind,
        steps=[_step(each, kind) for each in entry.entries("steps", "a step", STEP_KEYS)],
        expected=_expected(entry.entry("expect", ("outcome", "fault", "path", "outputs"))),
        about=entry.text("about"),
        level=entry.level(),
        rules=Rules(*(list(rules.texts(key)) for key in ("versions", "except", "needs"))),
        artefacts=_texts(entry.entry("artefacts")),
        history=[_texts(each) for each in entry.entries("history", "a run", ())],
    )


def _one_of(entry: Entry, keys: tuple[str, ...]) -> str:
    given = [each for each in keys if each in entry]
    if len(given) != 1:
        raise SpecificationError.at(entry.place, f"{entry.what} needs one of {series(keys, 'or')}.")
    return given[0]


def _word(entry: Entry, key: str, words: tuple[str, ...]) -> str:
    if (word := entry.text(key)) and word not in words:
        entry.refuse(key, f"'{key}' is {series(words, 'or')}, not '{word}'.")
    return word


def _number(entry: Entry, key: str) -> float:
    try:
        if 0 <= (number := float(entry.text(key) or 0)) <= LONGEST_WAIT:
            return number
    except ValueError:
        pass
    return entry.refuse(key, f"'{key}' is a number from 0 up, not '{entry.text(key)}'.")


def _step(entry: Entry, kind: int) -> Step:
    action = cast(Action, _one_of(entry, ACTIONS))
    if (action == "call") != (kind == 1):
        entry.refuse(action, "a case of type 1 has only 'call' steps, and no other case has any.")
    if action == "wait":
        return Step(action, seconds=_number(entry, action), place=entry.place)
    for key in ("at", "fault", "inject") if action != "answer" else ():
        if key in entry:
            entry.refuse(key, f"only an answer takes '{key}'.")
    injection = None
    if word := _word(entry, "inject", KINDS):
        entry.require(*["seconds"] * (word == "delay"))
        injection = Injection(
            cast(Kind, word), _number(entry, "seconds"), int(_number(entry, "variant"))
        )
    values, fault, at = plain(entry.entry("values").values), entry.text("fault"), entry.text("at")
    return Step(action, entry.text(action), values, fault, 0, injection, at, entry.place)


def _expected(entry: Entry) -> Behaviour:
    keys = ("reply", "call", "fault", "after", "values")
    outputs = [_output(each) for each in entry.entries("outputs", "an output", keys)]
    path = entry.values.get("path")
    if not isinstance(path, list | None):
        entry.refuse("path", "'path' is a list of branches.")
    return Behaviour(
        _word(entry, "outcome", OUTCOMES) or ("faulted" if "fault" in entry else None),
        entry.text("fault"),
        None if path is None else [str(each) for each in path],
        outputs if "outputs" in entry else None,
    )


def _output(entry: Entry) -> Output:
    action: Any = _one_of(entry, ("reply", "call"))
    values = _texts(entry.entry("values"))
    return Output(action, entry.text(action), values, entry.text("fault"), _number(entry, "after"))


def _texts(entry: Entry) -> dict[str, str]:
    for key, value in entry.values.items():
        if isinstance(value, dict | list):
            entry.refuse(key, f"'{key}' takes one text. For a field within, write '{key}/field'.")
    return {key: "" if each is None else text_of(plain(each)) for key, each in entry.values.items()}
