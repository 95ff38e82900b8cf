"""For each activity and branch, a condition that every run which gets there must meet.

It goes through the process once and merges the branches of each decision, so its cost does not
grow with the number of paths. Whatever loops, faults or races may have changed is forgotten.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import reduce

from certification.engine.processes.analysis import contents, tracing
from certification.engine.processes.analysis.contents import Content
from certification.engine.processes.analysis.races import in_order, racing
from certification.engine.processes.analysis.terms import (
    FALSE,
    TRUE,
    Origin,
    Term,
    both,
    either,
    negation,
    unknown,
)
from registry.descriptions.files.xml import namespace_of
from registry.descriptions.formats.bpel import model
from registry.descriptions.formats.bpel.data import Copy, Link, Location, Variable
from registry.descriptions.formats.bpel.model import Activity, Arm, Port, Process, Scope, written_by

Store = dict[tuple[Variable, str], Content]


@dataclass
class _State(tracing.Lens):
    survey: "Survey"
    reach: Term = TRUE
    store: Store = field(default_factory=dict)

    def content(self, location: Location) -> Content:
        fresh = contents.untraced(str(location))
        if location.variable in self.survey.racing:
            return fresh
        return self.store.setdefault((location.variable, location.part or ""), fresh)

    def status(self, link: Link) -> Term:
        return self.survey.statuses.get(link) or super().status(link)

    def given(self, condition: Term = TRUE, forgotten: Iterable[Variable] = ()) -> "_State":
        lost = set(forgotten)
        kept = {key: content for key, content in self.store.items() if key[0] not in lost}
        return _State(self.survey, both(self.reach, condition), kept)

    def merge(self, test: Term, then: "_State", otherwise: "_State") -> None:
        shared = (key for key in then.store if key in otherwise.store)
        self.store = {k: contents.merged(test, then.store[k], otherwise.store[k]) for k in shared}


def _maybe() -> Term:
    return unknown("boolean")


class Survey:
    def __init__(self, process: Process) -> None:
        self.racing = racing(process)
        self.reach: dict[str, Term] = {}
        self.statuses: dict[Link, Term] = {}
        self._visit(process.root, _State(self))

    def _visit(self, activity: Activity, state: _State) -> None:
        """Leaves in `state` what holds once the activity has completed, or been skipped."""
        if not activity.targets:
            return self._perform(activity, state)
        joined = reduce(either, map(state.status, activity.targets))
        joined = tracing.condition(state, activity.join) if activity.join else joined
        inner = state.given(joined)
        self._perform(activity, inner)
        skipped = both(state.reach, negation(joined) if activity.suppresses_join_failure else FALSE)
        state.merge(joined, inner, state)
        state.reach = either(inner.reach, skipped)
        return None

    def _perform(self, activity: Activity, state: _State) -> None:
        self.reach[activity.id] = state.reach
        match activity:
            case model.Flow():
                self._flow(activity, state)
            case model.Sequence():
                for each in activity.members:
                    self._visit(each, state)
            case model.Choice():
                self._choose(activity.options, state)
            case model.Loop():
                self._loop(activity, state)
            case Scope():
                self._scope(activity, state)
            case _:
                _basic(activity, state)
        for link, condition in activity.sources.items():
            status = tracing.condition(state, condition) if condition else TRUE
            self.statuses[link] = both(both(state.reach, status), _maybe())
            for outcome, holds in ((True, status), (False, negation(status))):
                self.reach[activity.transition(link, outcome)] = both(state.reach, holds)

    def _follow(self, arm: Arm, state: _State) -> _State:
        self.reach[arm.id] = state.reach
        if arm.port:
            _receive(arm.id, arm.port, state)
        if arm.activity:
            self._visit(arm.activity, state)
        return state

    def _flow(self, flow: model.Flow, state: _State) -> None:
        entry, ends = state.reach, []
        for member in in_order(flow):
            state.reach = entry
            self._visit(member, state)
            ends += [state.reach] * (state.reach is not entry)
        state.reach = reduce(both, ends, entry)

    def _choose(self, arms: list[Arm], state: _State) -> None:
        taken, rest = [], state.given()
        for arm in arms:
            test = tracing.condition(rest, arm.condition) if arm.condition else _maybe()
            test = TRUE if arm is arms[-1] else test
            inner = rest.given(test)
            taken.append((test, inner.reach, self._follow(arm, inner)))
            rest = rest.given(negation(test))
        state.store = taken[-1][2].store
        for test, _, end in reversed(taken[:-1]):
            state.merge(test, end, state)
        if any(start is not end.reach for _, start, end in taken):
            state.reach = reduce(either, (end.reach for _, _, end in taken))

    def _loop(self, loop: model.Loop, state: _State) -> None:
        changed = _changed_by(loop, state)
        if isinstance(loop, model.ForEach):
            bounds = (tracing.value(state, each) for each in (loop.first, loop.last))
            begins = Term("<=", "boolean", *(Term("number", "number", each) for each in bounds))
        else:
            begins = _goes_on(loop, state) if loop.kind == "while" else TRUE
        inner, after = state.given(begins, changed), state.given(TRUE, changed)
        self.reach[loop.again.id] = inner.reach
        if loop.kind == "while":
            inner.reach = both(inner.reach, _goes_on(loop, inner))
        self._visit(loop.body, inner)
        if isinstance(loop, model.While):
            ends = negation(_goes_on(loop, after))
            state.reach = both(state.reach, either(negation(begins), ends))
        for key in (key for key in state.store if key[0] in changed):
            after.content(Location(*key))
        state.merge(begins, after, state)
        self.reach[loop.leave.id] = state.reach

    def _scope(self, scope: Scope, state: _State) -> None:
        for each in scope.initial:
            _copy(each, state)
        entry = state.given(TRUE, _changed_by(scope, state) if scope.arms else ())
        self._visit(scope.body, state)
        for arm in scope.events:
            self._follow(arm, entry.given(_maybe()))
        if scope.compensation:
            self._follow(scope.compensation, _State(self, both(state.reach, _maybe())))
        if scope.termination:
            self._follow(scope.termination, entry.given(_maybe()))
        for catch in scope.catches:
            self._follow(catch, entry.given(both(self._raises(scope, catch.fault), _maybe())))
        if scope.catches or scope.events:
            state.reach, state.store = entry.reach, entry.store

    def _raises(self, scope: Scope, fault: str) -> Term:
        """A partner may answer with any fault at all, and the standard's can come from anywhere."""
        roots = [scope.body, *(arm.activity for arm in scope.events if arm.activity)]
        inside = [each for root in roots for each in root.walk()]
        is_open = any(isinstance(each, model.Invoke | model.Extension) for each in inside)
        is_open |= any(isinstance(e, model.Compensate) or e.kind == "rethrow" for e in inside)
        if is_open or not fault or namespace_of(fault) == model.BPEL:
            return TRUE
        throws = (each for each in inside if isinstance(each, model.Throw) and each.fault == fault)
        return reduce(either, (self.reach[each.id] for each in throws), FALSE)


def _changed_by(activity: Activity, state: _State) -> set[Variable]:
    is_any = any(isinstance(e, model.Compensate) or model.is_vendors(e) for e in activity.walk())
    return {variable for variable, _ in state.store} if is_any else written_by(activity)


def _goes_on(loop: model.Loop, state: _State) -> Term:
    assert isinstance(loop, model.While)
    test = tracing.condition(state, loop.condition)
    return test if loop.kind == "while" else negation(test)


def _basic(activity: Activity, state: _State) -> None:
    if isinstance(activity, model.Receive):
        _receive(activity.id, activity.port, state)
    elif isinstance(activity, model.Invoke) and activity.response:
        _receive(activity.id, activity.response, state)
    elif isinstance(activity, model.Compensate) or model.is_vendors(activity):
        state.store = {}
    elif isinstance(activity, model.Assign):
        for each in activity.copies:
            _copy(each, state)
    elif activity.kind in ("throw", "rethrow", "exit"):
        state.reach = FALSE


def _receive(taker: str, port: Port, state: _State) -> None:
    for part, kind in port.form.parts.items():
        if variable := port.variable or port.parts.get(part):
            key = variable, part if variable.form.message else ""
            state.store[key] = contents.arriving(Origin(taker), part, kind)


def _copy(copy: Copy, state: _State) -> None:
    source, target = copy.source, copy.target
    if not isinstance(target, Location):
        return
    if target.part is not None and not (isinstance(source, Location) and source.part is None):
        state.store[target.variable, target.part] = tracing.copied(state, copy, target)
    elif isinstance(source, Location) and source.variable.form is target.variable.form:
        for part in target.variable.form.parts:
            state.store[target.variable, part] = state.content(Location(source.variable, part))
