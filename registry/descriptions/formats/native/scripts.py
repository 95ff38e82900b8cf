"""The parts of a native suite beyond plain calls: reads them, and writes them back."""

from typing import Any, cast, get_args

from registry.descriptions.formats.native.entries import Entry
from registry.descriptions.literal.selection import path_flaw
from registry.descriptions.literal.templates import TemplateError, placeholders
from registry.descriptions.model.suite import (
    Case,
    Check,
    IfEmpty,
    Jump,
    Label,
    Let,
    Message,
    Step,
    Template,
    Test,
    Wait,
)
from registry.descriptions.wording import series

TESTS: tuple[Test, ...] = get_args(Test)
MESSAGE_KEYS = ("body", "headers", "query", "path")
CHECK_KEYS = ("name", "path", *TESTS, "not", "ignore_case", "wildcards")
# Each kind of step that makes no call, with the other keys that it takes.
INTERLUDE_KEYS = {"wait": (), "let": ("if_empty",), "label": (), "goto": ("when",)}


def flag(entry: Entry, key: str, default: bool = False) -> bool:
    if (word := entry.text(key)) not in ("", "true", "false"):
        entry.refuse(key, f"'{key}' is true or false, not '{word}'.")
    return word == "true" if word else default


def read_interlude(entry: Entry, kind: str) -> Wait | Let | Label | Jump:
    entry = Entry(
        entry.values, entry.place, f"a '{kind}' step", (kind, *INTERLUDE_KEYS[kind], "description")
    )
    place = entry.place
    if kind == "wait":
        return Wait(place=place, seconds=entry.seconds("wait") or 0)
    if kind == "label":
        return Label(place=place, name=entry.text("label"))
    if kind == "goto":
        return Jump(place=place, label=entry.text("goto"), when=_template(entry, "when") or "true")
    if (if_empty := entry.text("if_empty") or "set") not in get_args(IfEmpty):
        entry.refuse("if_empty", f"'if_empty' is set, keep or stop, not '{if_empty}'.")
    return Let(place=place, values=_templates(entry, "let"), if_empty=cast(IfEmpty, if_empty))


def read_message(step: Entry) -> Message | None:
    if "send" not in step:
        return None
    if "inputs" in step:
        step.refuse("send", "a step has either 'inputs' or 'send'. Remove one.")
    entry = Entry(step.values["send"], step.place_of("send"), "'send'", MESSAGE_KEYS)
    return Message(
        body=_template(entry, "body"),
        headers=_templates(entry, "headers"),
        query=_templates(entry, "query"),
        path=_templates(entry, "path"),
    )


def read_check(entry: Entry) -> Check:
    tests = [each for each in TESTS if each in entry]
    if len(tests) != 1:
        entry.refuse("", f"a check has exactly one of {series(TESTS, 'or')}.")
    test, path = tests[0], _template(entry, "path")
    if test in ("count", "exists") and not path:
        entry.refuse(test, f"'{test}' needs a 'path'.")
    if path and (flaw := path_flaw(path)):
        entry.refuse("path", f"{flaw}.")
    if test == "exists":
        flag(entry, test)
    listed = test == "status" and isinstance(entry.values[test], list)
    return Check(
        place=entry.place,
        test=test,
        value=", ".join(entry.texts(test)) if listed else _template(entry, test),
        path=path,
        name=entry.text("name"),
        negated=flag(entry, "not"),
        ignore_case=flag(entry, "ignore_case"),
        wildcards=flag(entry, "wildcards"),
    )


def _template(entry: Entry, key: str) -> Template:
    text = entry.text(key)
    try:
        for each in placeholders(text):
            if each.path and (flaw := path_flaw(each.path)):
                entry.refuse(key, f"in '{key}': {flaw}.")
    except TemplateError as error:
        entry.refuse(key, f"in '{key}': {error}. Write '$${{' for a plain '${{'.")
    return text


def _templates(parent: Entry, key: str) -> dict[str, Template]:
    entry = parent.entry(key)
    return {name: _template(entry, name) for name in entry.values}


def case_extras(case: Case) -> dict[str, Any]:
    """A case's keys other than `case`, `requirement`, `level` and `steps`, as plain data."""
    keys = {
        "disabled": case.disabled,
        "unrunnable": case.unrunnable,
        "omitted": list(case.omitted),
        "variables": case.variables,
        "takes": list(case.takes),
        "gives": list(case.gives),
    }
    return _given(keys) | ({} if case.cookies else {"cookies": False})


def step_extras(step: Step) -> dict[str, Any]:
    """A call's `name`, `send`, `may_fault` and `checks`, as plain data."""
    send = {"send": _given(vars(step.send))} if step.send else {}
    checks = [_check_keys(each) for each in step.checks]
    rest = _given({"may_fault": step.may_fault, "checks": checks})
    return _given({"name": step.name}) | send | rest


def interlude_keys(action: Wait | Let | Label | Jump) -> dict[str, Any]:
    """A whole step that makes no call, as plain data."""
    match action:
        case Wait():
            return {"wait": action.seconds}
        case Label():
            return {"label": action.name}
        case Jump():
            return {"goto": action.label, "when": action.when}
    usual = action.if_empty == "set"
    return {"let": action.values} | ({} if usual else {"if_empty": action.if_empty})


def _check_keys(check: Check) -> dict[str, Any]:
    flags = {"not": check.negated, "ignore_case": check.ignore_case, "wildcards": check.wildcards}
    subject = _given({"name": check.name, "path": check.path})
    return {**subject, check.test: check.value, **_given(flags)}


def _given(keys: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if value}
