"""One run of a process, in which Audition plays all of its surroundings to a plan."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from certification.engine.processes.analysis import contents
from certification.engine.processes.analysis.recording import Fork, Recorder
from certification.engine.processes.analysis.solving import Given, Values
from certification.engine.processes.analysis.terms import Origin, Term
from certification.engine.processes.cases.model import Step
from certification.engine.processes.harness import Harness, correlated
from certification.engine.processes.messages import from_xml, least, to_xml, usual
from certification.engine.processes.partners import Partners
from certification.engine.processes.running.instance import Call, Frame, Offer
from certification.engine.processes.running.trees import Message
from certification.engine.values.injection import Injection
from registry.descriptions.files.xml import local, namespace_of
from registry.descriptions.formats.bpel.data import Form
from registry.descriptions.formats.bpel.model import (
    BPEL,
    Activity,
    Invoke,
    Port,
    Process,
    Scope,
    Throw,
    While,
    written_by,
)

MOST_MOVES = 500
PATIENCE = 3  # how often the same message is sent unasked, before a loop is taken to be endless
FAILURE = "failure"


@dataclass(frozen=True)
class Plan:
    """`choices` name the first ways to take. A `sparse` message has no optional fields.

    The values of a `hostile` plan were chosen to make the process fault.
    """

    values: Values = field(default_factory=dict)
    choices: tuple[str, ...] = ()
    is_sparse: bool = False
    is_hostile: bool = False


@dataclass(eq=False)
class Run:
    """`path` holds the branches taken; `covered` also the activities entered.

    `answers` has, for each invoke, the number of the step at which it was first answered well.
    """

    plan: Plan
    steps: list[Step]
    given: dict[Origin, Given]
    forks: list[Fork]
    path: tuple[str, ...]
    covered: set[str]
    outcome: str
    fault: str
    answers: dict[str, int]

    @property
    def is_provoked(self) -> bool:
        """Whether it was given trouble on purpose, to reach a handler."""
        return self.plan.is_hostile or any(each.injection for each in self.steps)

    @cached_property
    def turns(self) -> list[tuple[str, str]]:
        """Its course through the forks, as far as that makes it one path and not another."""
        return [(each.leads[0], each.leads[each.taken]) for each in self.forks]

    def demands(self, before: int) -> list[Term]:
        return [each.demand(each.taken) for each in self.forks[:before] if each.term]

    def changed(self, index: int, values: Values) -> Plan:
        choices = (each.leads[each.taken] for each in self.forks[:index] if each.kind == "choice")
        return replace(self.plan, values=self.plan.values | values, choices=tuple(choices))


class Move(NamedTuple):
    """To answer a call, perhaps with a fault, or to give an offer what it waits for."""

    lead: str
    to: Call | Offer
    fault: str = ""


def scout(process: Process, plan: Plan) -> Run:
    return _Scout(process, plan).run()


class _Scout:
    def __init__(self, process: Process, plan: Plan) -> None:
        self._process, self._plan = process, plan
        self._recorder = Recorder()
        self._harness = Harness(Partners(process), self._recorder, is_judged=False)
        self._choices = iter(plan.choices)
        self._steps: list[Step] = []
        self._given: dict[Origin, Given] = {}
        self._answers: dict[str, int] = {}
        self._uses: Counter[str] = Counter()

    def run(self) -> Run:
        harness, recorder = self._harness, self._recorder
        while not harness.instance.outcome and (move := self._next()):
            if len(self._steps) >= MOST_MOVES:
                harness.overrun(f"it exchanges more than {MOST_MOVES} messages")
            else:
                self._make(move)
        harness.finish()
        path = tuple(recorder.path)
        covered = {*path, *recorder.entered}
        ending = harness.outcome, harness.fault, self._answers
        return Run(self._plan, self._steps, self._given, recorder.forks, path, covered, *ending)

    def _next(self) -> Move | None:
        main, events, others = self._moves()
        if not main:
            return None
        moves = {each.lead: each for each in (*main, *events, *others)}
        usual_move = main[0] if isinstance(main[0].to, Call) else min(main, key=self._reluctance)
        wanted = next(self._choices, "") if len(moves) > 1 else ""
        move = moves.get(wanted, usual_move)
        is_message = isinstance(move.to, Offer) and move.to.port
        if (
            is_message
            and not wanted
            and self._uses[move.lead] >= PATIENCE
            and self._is_endless(move)
        ):
            return None
        if len(moves) > 1:
            leads = tuple(moves)
            self._recorder.fork(
                Fork("choice", leads, leads.index(move.lead), major=len(main + events))
            )
        return move

    def _is_endless(self, move: Move) -> bool:
        """A loop that counts is left to run out."""
        assert isinstance(move.to, Offer)
        loops = _loops_around(self._process, move.to.activity)
        constants = any(not each.condition.variables for each in loops)
        return constants or self._uses[move.lead] >= PATIENCE * 10

    def _reluctance(self, move: Move) -> tuple[int, bool]:
        """The least used first, and of those one that may end the loop around it."""
        assert isinstance(move.to, Offer)
        arm, loops = move.to.arm, _loops_around(self._process, move.to.activity)
        changes = written_by(arm.activity) if arm and arm.activity else set()
        return self._uses[move.lead], not (loops and changes & loops[-1].condition.variables)

    def _moves(self) -> tuple[list[Move], list[Move], list[Move]]:
        """Those of the activity whose turn it is; events; and what only changes an order."""
        instance, alarm = self._harness.instance, self._harness.deployment.next_alarm()
        offers = [each for each in instance.offers if each.port or each is alarm]
        moves = [Move(each.arm.id if each.arm else each.activity.id, each) for each in offers]
        events = [m for m, e in zip(moves, offers, strict=True) if isinstance(e.activity, Scope)]
        if instance.calls:
            main, failures = _answers(self._process, instance.calls[0])
        else:
            waiting = [each for each in offers if not isinstance(each.activity, Scope)]
            first = min(waiting, key=lambda each: not each.port, default=None)
            first = first or (alarm if any(_is_timer(e) for e in instance.offers) else None)
            pairs = zip(moves, offers, strict=True)
            main, failures = [m for m, e in pairs if first and e.signal is first.signal], []
        events = [each for each in events if each not in main]
        return main, events, failures + [each for each in moves if each not in main + events]

    def _make(self, move: Move) -> None:
        target, harness = move.to, self._harness
        origin = Origin(move.lead, self._uses[move.lead])
        self._uses[move.lead] += 1
        if isinstance(target, Call):
            self._answer(target, move, origin)
        elif port := target.port:
            step = Step("send", port.name)
            harness.send(port, self._message(step, origin, port.form, target.frame, port))
        else:
            self._steps.append(Step("wait", seconds=(target.due or 0) - harness.deployment.now))
            harness.wait(self._steps[-1].seconds)

    def _answer(self, call: Call, move: Move, origin: Origin) -> None:
        request, response = call.invoke.request, call.invoke.response
        declared = request.operation.faults.get(move.fault)
        step = Step("answer", request.name, fault=local(move.fault) if declared else move.fault)
        message: Message = {}
        if not move.fault:
            self._answers.setdefault(call.invoke.id, len(self._steps))
        if move.fault == FAILURE:
            step.fault, step.injection, step.at = "", Injection("failure"), call.invoke.id
            self._steps.append(step)
        elif move.fault:
            origin = Origin(call.invoke.id, origin.round, local(move.fault))
            message = self._message(step, origin, declared or Form({}), call.frame)
        elif response:
            message = self._message(step, origin, response.form, call.frame, response)
        else:
            self._steps.append(step)
        self._harness.answer(call, step, message)

    def _message(
        self, step: Step, origin: Origin, form: Form, frame: Frame, port: Port | None = None
    ) -> Message:
        step.values = self._plan.values.get(origin) or (least if self._plan.is_sparse else usual)(
            form
        )
        message = to_xml(form, step.values)
        if port and correlated(frame, port, message):
            step.values = from_xml(form, message)
        self._steps.append(step)
        self._given[origin] = Given(form, step.values)
        shadows = {part: contents.arriving(origin, part, form.parts[part]) for part in message}
        return {part: replace(datum, shadow=shadows[part]) for part, datum in message.items()}


def _is_timer(offer: Offer) -> bool:
    return offer.due is not None and not isinstance(offer.activity, Scope)


@lru_cache(maxsize=256)
def _loops_around(process: Process, activity: Activity) -> list[While]:
    return [each for each in process.around(activity) if isinstance(each, While)]


def _answers(process: Process, call: Call) -> tuple[list[Move], list[Move]]:
    """A failure is a path of its own only where the process is ready for one."""
    invoke = call.invoke
    faults, is_ready = _faults_of(process, invoke)
    main = [Move(invoke.id, call)]
    main += [Move(f"{invoke.id}:fault {local(each)}", call, each) for each in faults]
    failure = [Move(f"{invoke.id}:{FAILURE}", call, FAILURE)]
    return (main + failure, []) if is_ready else (main, failure)


@lru_cache(maxsize=256)
def _faults_of(process: Process, invoke: Invoke) -> tuple[list[str], bool]:
    """Those declared, or caught and not otherwise explained; and whether a catchAll is there."""
    scopes = [each for each in process.around(invoke) if isinstance(each, Scope)]
    catches = [catch for each in scopes for catch in each.catches if invoke in each.body.walk()]
    explained = {each.fault for each in process.activities.values() if isinstance(each, Throw)}
    explained.update(name for each in process.invokes for name in each.request.operation.faults)
    named = (each.fault for each in catches if each.fault and not each.variable)
    others = [each for each in named if each not in explained and namespace_of(each) != BPEL]
    faults = [*invoke.request.operation.faults, *others] if invoke.response else []
    return faults, any(not (each.fault or each.variable) for each in catches)
