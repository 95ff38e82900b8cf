"""Follows the data through one run, and records where it could have gone otherwise."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, Literal

from certification.engine.processes.analysis import contents, tracing
from certification.engine.processes.analysis.contents import Content
from certification.engine.processes.analysis.terms import (
    IMPLICIT,
    Term,
    both,
    constant,
    either,
    negation,
)
from certification.engine.processes.harness import Log
from certification.engine.processes.running.correlating import Key
from certification.engine.processes.running.evaluating import evaluate
from certification.engine.processes.running.faults import Fault
from certification.engine.processes.running.instance import Frame
from certification.engine.processes.running.trees import Datum, Step, Steps
from registry.descriptions.files.xml import Element, tag_of
from registry.descriptions.formats.bpel.data import Copy, Expression, Form, Location, Variable
from registry.descriptions.formats.bpel.model import Activity, ForEach
from registry.descriptions.formats.bpel.xpath import Syntax

MOST_FORKS = 2_000
TIMES = {"duration": "PT1H", "deadline": "2030-01-15T12:00:00Z"}


@dataclass(eq=False)
class Fork:
    """A `test` of a condition, a `choice` that the surroundings make, or a `guard`, which is a
    condition without which the process faults.

    `leads` names each way on; for a condition, the false one first. `taken` is an index into it,
    and the first `major` ways make paths of their own. `before` is the length of the path so far.
    """

    kind: Literal["test", "choice", "guard"]
    leads: tuple[str, ...]
    taken: int
    term: Term | None = None
    major: int = 2
    round: int = 0
    before: int = 0
    text: str = ""

    def demand(self, way: int) -> Term:
        assert self.term
        return self.term if way else negation(self.term)


@dataclass(eq=False)
class Recorder(Log):
    forks: list[Fork] = field(default_factory=list)
    _rounds: Counter[str] = field(default_factory=Counter)

    def fork(self, fork: Fork) -> None:
        fork.round, fork.before = self._rounds[fork.leads[0]], len(self.path)
        self._rounds[fork.leads[0]] += 1
        if len(self.forks) < MOST_FORKS:
            self.forks.append(fork)

    def tested(
        self, frame: Frame, condition: Expression, outcome: bool, leads: tuple[str, str]
    ) -> None:
        is_traced = _Now(frame).depends(condition.tree)
        term = tracing.condition(_Now(frame), condition) if is_traced else constant(outcome)
        self.fork(Fork("test", leads, outcome, term, text=condition.text))

    def counted(self, frame: Frame, loop: Activity, is_valid: bool) -> Callable[[bool], None]:
        assert isinstance(loop, ForEach)
        first, last = (tracing.value(_Now(frame), each) for each in (loop.first, loop.last))
        for bound in (first, last):
            whole = Term("=", "boolean", Term("floor", "number", bound), bound)
            self._guard(both(whole, Term(">=", "boolean", bound, constant(0.0))), is_valid)
        rounds = count()

        def goes_on(is_so: bool) -> None:
            done = float(next(rounds))
            counter = Term("+", "number", first, constant(done)) if done else first
            test = Term("<=", "boolean", *(_as_number(each) for each in (counter, last)))
            self.fork(Fork("test", (loop.leave.id, loop.again.id), is_so, test))

        return goes_on

    def required(self, frame: Frame, loop: Activity, is_possible: bool) -> None:
        assert isinstance(loop, ForEach)
        assert loop.enough
        bounds = (loop.first, loop.last, loop.enough)
        first, last, needed = (_as_number(tracing.value(_Now(frame), each)) for each in bounds)
        beyond = Term("+", "number", last, constant(1.0))
        fits = Term("<=", "boolean", Term("+", "number", first, needed), beyond)
        self._guard(either(fits, Term("=", "boolean", needed, constant(0.0))), is_possible)

    def timed(self, frame: Frame, expression: Expression, kind: str, is_valid: bool) -> None:
        if not is_valid:
            given = tracing.value(_Now(frame), expression)
            self._guard(Term("=", "boolean", given, constant(TIMES[kind])), False)

    def selected(self, frame: Frame, copy: Copy, found: int) -> None:
        source, target, lens = copy.source, copy.target, _Now(frame)
        if not (isinstance(source, Location | Expression) and lens.depends_on(source)):
            return
        if not copy.ignores_missing:
            nodes = tracing.selected(lens, source).at()
            if _may_be_missing(nodes):
                one = Term("=", "boolean", Term("count", "number", nodes), constant(1.0))
                self._guard(one, found == 1)
        elif not found and isinstance(target, Location) and (datum := frame.peek(target)):
            shaded = replace(datum, shadow=tracing.copied(lens, copy, target))
            frame[target.variable] = frame[target.variable] | {target.part: shaded}

    def correlated(self, place: Key, earlier: Key, is_equal: bool) -> None:
        if not is_equal:
            self._guard(Term("=", "boolean", _key_term(place), _key_term(earlier)), False)

    def shadow(self, frame: Frame, copy: Copy, written: Any) -> Content | None:
        lens, target = _Now(frame), copy.target
        assert isinstance(target, Location)
        is_traced = isinstance(copy.source, Location | Expression) and lens.depends_on(copy.source)
        if is_traced or (target.query and lens.depends_on(target)):
            return tracing.copied(lens, copy, target, _steps_to(written))
        return None

    def _guard(self, term: Term, holds: bool) -> None:
        if term.keys:
            self.fork(Fork("guard", ("", ""), holds, term, major=0))


def _as_number(term: Term) -> Term:
    return Term("number", "number", term, value=IMPLICIT)


def _may_be_missing(nodes: Term) -> bool:
    if nodes.op != "input":
        return nodes.op in ("guess", "if")
    return not nodes.value.is_certain


def _content(datum: Datum | None) -> Content:
    if datum is None:
        return contents.nothing()
    return datum.shadow or contents.fixed(datum.element)


def _key_term(key: Key) -> Term:
    place = Location(Variable("", Form({"": key.kind})), "", key.query)
    return tracing.selected(_Only(key.datum), place).at()


def _steps_to(node: Any) -> Steps:
    if isinstance(node, Element):
        if (parent := node.getparent()) is None:
            return ()
        alike = list(parent.iterchildren(tag_of(node)))
        position = alike.index(node) + 1 if len(alike) > 1 else None
        return (*_steps_to(parent), Step(tag_of(node), position))
    if not hasattr(node, "getparent"):
        return ()
    return (*_steps_to(node.getparent()), *[Step(f"@{node.attrname}")] * node.is_attribute)


@dataclass
class _Only(tracing.Lens):
    datum: Datum

    def content(self, location: Location) -> Content:
        return _content(self.datum)


@dataclass
class _Now(tracing.Lens):
    frame: Frame

    def content(self, location: Location) -> Content:
        return _content(self.frame.peek(location))

    def depends(self, tree: Syntax) -> bool:
        """Whether a message, or a vendor's function, has a say in its value."""
        return any(
            each.op == "vendor"
            or (isinstance(each.value, Location) and self.depends_on(each.value))
            for each in tree.walk()
        )

    def depends_on(self, source: Location | Expression) -> bool:
        if isinstance(source, Expression):
            return self.depends(source.tree)
        datum = self.frame.peek(source)
        return bool(datum and datum.shadow) or bool(
            source.query and self.depends(source.query.tree)
        )

    def known(self, expression: Expression, tree: Syntax) -> Term | None:
        has_context = any(each.op in ("context", "root") or _is_bare(each) for each in tree.walk())
        if has_context or self.depends(tree):
            return None
        try:
            found = evaluate(self.frame, expression, tree=tree)
        except Fault:
            return None
        return None if isinstance(found, list) else constant(found)

    def found(self, expression: Expression, tree: Syntax, within: Location) -> Steps | None:
        try:
            nodes = evaluate(self.frame, expression, self.frame.datum(within).element, tree)
        except Fault:
            return None
        return _steps_to(nodes[0]) if isinstance(nodes, list) and nodes else None


def _is_bare(tree: Syntax) -> bool:
    """Without arguments, most functions look at the context node."""
    return tree.op == "call" and not tree.args and tree.value not in ("true", "false")
