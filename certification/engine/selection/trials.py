"""Plays one case under one wrapper: from memory where that is sound, else by calling."""

from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import inf
from typing import Literal, NamedTuple, NoReturn

from certification.engine.bindings.base import BARRIER_STATUSES, Answer, Outcome
from certification.engine.checks.catalogue import is_mere_advice
from certification.engine.conversations.conversation import Conversation
from certification.engine.conversations.endings import Over, Purse, Spent
from certification.engine.conversations.turns import Intent, Turn, outcome_of, steps_of
from certification.engine.judging.charge import Charge, Needs
from certification.engine.running.budget import Budget
from certification.engine.running.errand import Errand, Task
from certification.engine.running.stage import Stage
from certification.engine.selection.adapted import AdaptedBinding
from certification.engine.selection.memory import Call, Memory, Transcript
from certification.engine.selection.results import Trying
from certification.engine.selection.wrappers import Wrapper
from certification.engine.solving.composer import Manner
from certification.engine.strategies.suite import cues_of
from certification.engine.suites.player import play
from certification.engine.values.valid import NoValue
from portal.network.client import Line
from portal.network.messages import Request, Response
from registry.descriptions.expressions.nodes import Scope
from registry.descriptions.expressions.operators import show
from registry.descriptions.model.suite import Case
from registry.descriptions.wording import clipped

SHOWN_ANSWER = 160
Recall = Callable[[list[Call], Call], Response | None]


class Ruling(NamedTuple):
    """It rests on the first `steps` of the case. A miss that `is_sure` speaks against the service.

    `call` and `answer` tell the last exchange.
    """

    outcome: Literal["passed", "missed", "undecided"]
    steps: int
    reason: str = ""
    is_sure: bool = True
    call: str = ""
    answer: str = ""


class Forgotten(Exception):
    """Memory has no answer to this call."""


class Trials:
    def __init__(self, stage: Stage, binding: AdaptedBinding) -> None:
        self.stage, self.binding, self.memory = stage, binding, Memory()
        self._budget, self._idle_line = Budget(stage), stage.client.line()

    def recall(self, case: Case, wrapper: Wrapper) -> Ruling | None:
        """Makes no call."""
        self.binding.wrapper |= wrapper
        if obstacle := self._obstacle(case):
            return obstacle
        opening = self._from_memory(case, self.memory.reading)
        if opening.ruling:
            return opening.ruling
        for transcript in self.memory.transcripts(case, opening.calls[0]):
            if ruling := self._from_memory(case, partial(_next_in, transcript)).ruling:
                transcript.cases.add(case)
                return ruling
        return None

    def play(self, case: Case, wrapper: Wrapper) -> Generator[Trying, None, Ruling]:
        if ruling := self.recall(case, wrapper):
            return ruling
        stage, rulings = self.stage, list[Ruling]()
        mappings = dict.fromkeys(f"{s.call} as {wrapper[s.call].operation}" for s in case.steps)
        activity = f"Trying {', '.join(mappings)}"
        script = partial(self._call, case, rulings)
        task = Task(activity, script, Manner(stage.random(case.name)), len(case.steps))
        for _ in stage.scheduler.run(self._budget.beyond([task])):
            if self._budget.elapsed > (stage.options.max_seconds or inf):
                stage.halt(f"The run reached its limit of {stage.options.max_seconds:g} s.")
            yield Trying(stage.calls, activity)
        yield Trying(stage.calls, activity)
        return rulings[0] if rulings else Ruling("undecided", 1, _why_spent(stage))

    def _obstacle(self, case: Case) -> Ruling | None:
        for number, step in enumerate(case.steps, 1):
            name = self.binding.wrapper[step.call].operation
            own = self.binding.candidate.operations[name]
            if cause := self.stage.repertoire.obstacle(
                replace(self.stage.operations[step.call], safe=own.safe)
            ):
                return Ruling("undecided", number, f"{name} was not tested: {cause}.")
        return None

    def _from_memory(self, case: Case, recall: Recall) -> "_Trial":
        trial = _Trial(self, self._idle_line, case, recall, None)
        with suppress(StopIteration, Forgotten):
            trial.run().send(None)  # with no call to make, it never waits
        return trial

    async def _call(self, case: Case, rulings: list[Ruling], errand: Errand) -> None:
        errand.line.forget_cookies()
        was_changed = self.memory.has_changed_things
        trial = _Trial(self, errand.line, case, self.memory.reading, errand.purse)
        await trial.run()
        transcript = Transcript(trial.exchanges, {case})
        self.memory.keep(trial.calls, transcript, errand.line.has_cookies())
        if ruling := trial.ruling:
            # Where no token or cookie keeps cases apart, a wrong wrapper may have left its traces.
            is_apart = any(step.set for step in case.steps) or errand.line.has_cookies()
            may_be_spoilt = was_changed and len(case.steps) > 1 and not is_apart
            rulings.append(ruling._replace(is_sure=ruling.is_sure and not may_be_spoilt))


def _next_in(transcript: Transcript, earlier: list[Call], call: Call) -> Response | None:
    return transcript.answer(len(earlier), call)


def _why_spent(stage: Stage) -> str:
    return stage.signer.masked_text(stage.halted) or "The limit on calls was reached."


class _Trial(Conversation):
    """Without a `purse` it makes no call, and raises `Forgotten` where it would need one."""

    case: Case

    def __init__(
        self, trials: Trials, line: Line, case: Case, recall: Recall, purse: Purse | None
    ) -> None:
        super().__init__(trials.stage, line, purse or Purse(0), case)
        self._binding, self._recall, self._may_call = trials.binding, recall, purse is not None
        self.purse.kept = []
        self.calls: list[Call] = []
        self.exchanges: list[tuple[Call, Response]] = []
        self.ruling: Ruling | None = None
        self._doubt = ""

    async def run(self) -> None:
        try:
            self._cues = cues_of(self.stage, self.case)
            await play(self, self._cues, Scope({}, self.stage.options.params))
            ruling = self._ruled(has_ended=True)
        except Over:
            ruling = self._ruled(has_ended=False)
        except Spent:
            ruling = Ruling("undecided", len(self.calls), _why_spent(self.stage))
        except NoValue as error:
            ruling = Ruling("undecided", len(self.case.steps), f"{error}")
        masked = self.stage.signer.masked_text
        call, answer = self._last_exchange() if self.turns else ("", "")
        self.ruling = ruling._replace(
            reason=masked(ruling.reason), call=masked(call), answer=masked(answer)
        )

    async def exchange(self, intent: Intent, request: Request, declared: frozenset[str]) -> Answer:
        mapping = self._binding.wrapper[intent.operation.name]
        operation, inputs = self._binding.translated(mapping, intent.inputs)
        headers = sorted(request.headers) if self.case.steps[len(self.calls)].headers else ""
        call = Call(operation.name, f"{_canonical(inputs)} {headers}", operation.safe)
        response = self._recall(self.calls, call)
        self.calls.append(call)
        if response:
            self.exchanges.append((call, response))
            return self._remembered(intent, request, response)
        if not self._may_call:
            raise Forgotten
        before = len(self.turns)
        try:
            return await super().exchange(intent, request, declared)
        finally:
            self.exchanges += [(call, t.response) for t in self.turns[before:] if _is_own(t)]

    def doubt(self, message: str) -> NoReturn:
        self._doubt = message
        self.end()

    def check_time(self, within: float | None, charge: Charge) -> None:
        """Speed does not tell what an operation does."""

    def _remembered(self, intent: Intent, request: Request, response: Response) -> Answer:
        answer = self._binding.decode(intent.operation, response)
        self.turns.append(Turn(intent, request, response, answer, 0, 0))
        if answer.unchecked:
            self.doubt(f"The answer could not be checked: {answer.unchecked.rstrip('.')}.")
        if answer.outcome is Outcome.UNGRACEFUL or answer.breach:
            self.accuse(Charge("schema", f"{(answer.breach or answer.summary).rstrip('.')}."))
        return answer

    def _ruled(self, has_ended: bool) -> Ruling:
        steps, last = len(self.turns), self.turns[-1]
        charges = [each.charge for each in self.purse.kept or () if not is_mere_advice(each.charge)]
        if has_ended and not charges:
            return Ruling("passed", steps)
        call, answer = self._last_exchange()
        if charges and charges[-1].needs is not Needs.RECURRENCE:
            charge = charges[-1]
            wrong = (f"{e.field} is {e.actual}, not {e.expected}" for e in charge.differences)
            reason = f"{call}: {next(wrong, charge.message.rstrip('.'))}."
            # An expectation proves nothing about inputs that the example left to us.
            is_sure = charge.needs is Needs.NOTHING and not self._cues[steps - 1].generates
            return Ruling("missed", steps, reason, is_sure)
        if _is_own(last) and self._binding.breach(last.intent.operation, last.intent.inputs):
            return Ruling("missed", steps, f"{call} does not fit its schema: {answer}.", False)
        return Ruling("undecided", steps, self._doubt or f"{call} got no usable answer: {answer}.")

    def _last_exchange(self) -> tuple[str, str]:
        turn = self.turns[-1]
        is_success = turn.answer and turn.answer.outcome is Outcome.SUCCESS
        answer = show(turn.answer.result) if turn.answer and is_success else outcome_of(turn)
        return steps_of([turn])[0].call, clipped(answer, SHOWN_ANSWER)


def _is_own(turn: Turn) -> bool:
    """Whether the service itself answered, rather than a gateway or nobody."""
    is_barred = turn.response.status in BARRIER_STATUSES
    return turn.answer is not None and turn.answer.outcome is not Outcome.BARRIER and not is_barred


def _canonical(value: object) -> str:
    """The same whatever the order of fields."""
    if isinstance(value, dict):
        return repr(sorted((name, _canonical(each)) for name, each in value.items()))
    return repr([*map(_canonical, value)]) if isinstance(value, list) else show(value)
