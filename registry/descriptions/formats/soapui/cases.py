"""Turns a test case into a script, with the cases that it runs written out in place."""

from collections.abc import Iterator

from registry.descriptions.files.xml import Element
from registry.descriptions.formats.soapui.assertions import seconds
from registry.descriptions.formats.soapui.elements import (
    REQUEST_STEPS,
    Unrunnable,
    child,
    children,
    config_of,
    enabled,
    is_on,
    name_of,
    properties_of,
    text,
)
from registry.descriptions.formats.soapui.linking import Linker
from registry.descriptions.formats.soapui.properties import Draft, Ledger, Properties
from registry.descriptions.formats.soapui.requests import call_of, request_step
from registry.descriptions.formats.soapui.transfers import assignments
from registry.descriptions.literal.templates import TemplateError, params_in
from registry.descriptions.model.suite import (
    UNKNOWN_CALL,
    Action,
    Case,
    Jump,
    Label,
    Let,
    Step,
    Wait,
)
from registry.descriptions.problems import Place

MAX_STEPS = 2_000
MAX_NESTING = 10
WITHOUT_EFFECTS = ("transfer", "delay", "goto", "properties")
SCRIPTS = {
    "setupScript": "a setup script",
    "beforeRunScript": "a setup script",
    "afterLoadScript": "a load script",
}


class CaseReader:
    """Reads one case. It goes on past a step that cannot be run, so that the rest downloads."""

    def __init__(self, file: str, ledger: Ledger, linker: Linker) -> None:
        self.file, self.ledger, self.linker = file, ledger, linker
        self.draft = Draft()
        self.script: list[Action] = []
        self.reasons: list[str] = []
        self.omitted: set[str] = set()
        self._running: list[Element] = []

    def read(self, suite: Element, case: Element) -> Case:
        draft, place = self.draft, Place(self.file, case.sourceline)
        self._note_scripts(self.ledger.root, "its project")
        self._note_scripts(suite, "its suite")
        self._add_case(Properties(self.ledger, draft, suite, case))
        if draft.opening:
            self.script.insert(0, Let(place=place, values=draft.opening))
        has_calls = any(isinstance(each, Step) for each in self.script)
        disabled = is_on(case, "disabled") or is_on(suite, "disabled")
        if not disabled:
            self.ledger.given.update(draft.gives)
        if draft.gives and not (has_calls or self.reasons):
            self.reasons.append("it makes no call")
        fails = is_on(case, "failOnError", True) or is_on(case, "failTestCaseOnErrors", True)
        passwords = self.ledger.passwords.values
        return Case(
            place=place,
            name=name_of(case) or "unnamed",
            script=tuple(self.script),
            level="must" if fails else "should",
            variables=dict(draft.variables),
            takes=tuple(draft.takes),
            gives=tuple(draft.gives),
            cookies=is_on(case, "keepSession"),
            disabled=disabled or not (has_calls or self.reasons),
            unrunnable=next(iter(self.reasons), ""),
            omitted=tuple(sorted(self.omitted)),
            secrets={n: passwords[n] for e in self.script for n in params_in(e) if n in passwords},
        )

    def _note_scripts(self, owner: Element, who: str) -> None:
        for name, kind in SCRIPTS.items():
            if text(owner, name).strip():
                self.reasons.append(f"{who} has {kind}, and scripts are never run")
                self.omitted.add(UNKNOWN_CALL)

    def _add_case(self, properties: Properties) -> None:
        self._running.append(case := properties.case)
        self._note_scripts(case, f"'{name_of(case)}'" if properties.prefix else "it")
        if text(case, "tearDownScript").strip():
            self.reasons.append("it has a teardown script, and scripts are never run")
        targets = {text(c, "targetStep") for s in enabled(properties.steps) for c in _conditions(s)}
        for position, step in enumerate(properties.steps):
            properties.position, place = position, Place(self.file, step.sourceline)
            if name_of(step) in targets and properties.owners[name_of(step)] is step:
                self.script.append(Label(place=place, name=properties.step_name(step)))
            try:
                self.ledger.spend()
                if not is_on(step, "disabled"):
                    self.script.extend(self._actions(step, place, properties))
            except Unrunnable as error:
                self._omit(step, properties, f"its step '{name_of(step)}' {error}")
            except TemplateError as error:
                self._omit(step, properties, f"in its step '{name_of(step)}', {error}")
        self._running.pop()

    def _omit(self, step: Element, properties: Properties, reason: str) -> None:
        self.reasons.append(reason)
        if step.get("type") in REQUEST_STEPS:
            self.omitted.add(call_of(step, properties, self.linker))
        elif step.get("type") not in WITHOUT_EFFECTS:
            self.omitted.add(UNKNOWN_CALL)

    def _actions(self, step: Element, place: Place, properties: Properties) -> Iterator[Action]:
        kind, config = step.get("type", ""), child(step, "config")
        if kind in REQUEST_STEPS:
            yield request_step(step, place, properties, self.linker)
        elif kind == "transfer":
            yield from assignments(step, place, properties)
        elif kind == "delay":
            if wait := seconds(properties.expand(text(config, "delay") or "1000", inline=True)):
                yield Wait(place=place, seconds=wait)
        elif kind == "goto":
            yield from _jumps(step, place, properties)
        elif kind == "calltestcase":
            yield from self._run_case(step, place, properties)
        elif kind == "groovy":
            if text(config, "script").strip():
                raise Unrunnable("is a script, and scripts are never run")
        elif kind != "properties":
            raise Unrunnable(f"is of the kind '{kind}', which is not supported")
        elif text(config, "source").strip():
            raise Unrunnable("loads properties from a file, and no file is ever read")

    def _run_case(self, step: Element, place: Place, outer: Properties) -> Iterator[Action]:
        """Adds the other case's steps to the script, and yields what it returns."""
        config = config_of(step)
        suite, case = self._case_by_id(text(config, "targetTestCase"))
        if case in self._running:
            raise Unrunnable("runs a case that runs this one")
        if len(self._running) > MAX_NESTING or len(self.script) > MAX_STEPS:
            raise Unrunnable(f"runs cases over {MAX_NESTING} deep or {MAX_STEPS:,} steps long")
        inner = Properties(self.ledger, self.draft, suite, case, f"{outer.step_name(step)}/")
        returned = [
            each.text or "" for each in children(child(config, "returnProperties"), "entry")
        ]
        for name in properties_of(config):
            if name not in returned:
                value = outer.read(name_of(step), name)
                if keeps := is_on(config, "ignoreEmptyProperties"):
                    inner.declare(inner.variable(case, name), properties_of(case).get(name, ""))
                values = {inner.assign(case, name): value}
                self.script.append(
                    Let(place=place, values=values, if_empty="keep" if keeps else "set")
                )
        if suite is not outer.owners["#TestSuite#"]:
            self._note_scripts(suite, f"the suite '{name_of(suite)}'")
        self._add_case(inner)
        for name in returned:
            value = inner.read("#TestCase#", name)
            yield Let(place=place, values={outer.assign(step, name): value})

    def _case_by_id(self, wanted: str) -> tuple[Element, Element]:
        for suite in self.ledger.suites:
            for case in children(suite, "testCase"):
                if case.get("id") == wanted:
                    return suite, case
        raise Unrunnable("runs a case that the project does not have")


def _conditions(step: Element) -> list[Element]:
    return children(child(step, "config"), "condition") if step.get("type") == "goto" else []


def _jumps(step: Element, place: Place, properties: Properties) -> Iterator[Jump]:
    """A condition is put to the answer of the nearest request above."""
    above = enabled(properties.steps[: properties.position])
    requests = [name_of(each) for each in above if each.get("type") in REQUEST_STEPS]
    for condition in _conditions(step):
        target, expression = text(condition, "targetStep"), text(condition, "expression").strip()
        if target and expression and requests:
            if (owner := properties.owner(target)) not in properties.steps:
                raise Unrunnable(f"goes to '{target}', which is no step")
            when = properties.read(requests[-1], "Response", expression)
            yield Jump(place=place, label=properties.step_name(owner), when=when)
