"""A written step made ready for one run: its request, and the judging of its answer."""

from contextlib import suppress
from dataclasses import replace
from math import inf

from certification.engine.bindings.base import Answer, Outcome
from certification.engine.conversations.conversation import Conversation
from certification.engine.conversations.dialogue import Dialogue
from certification.engine.conversations.endings import Over
from certification.engine.conversations.turns import Intent, located_id, outcome_of
from certification.engine.judging.charge import Charge, Needs
from certification.engine.judging.findings import Suspicion
from certification.engine.judging.misfits import SLOW, sides, wrong_answer, wrong_outcome
from certification.engine.results import Difference
from certification.engine.running.stage import Stage
from certification.engine.solving.composer import evaluated, pinned
from certification.engine.suites.comparison import Comparison, field_of, spot_of
from certification.engine.suites.written_headers import NOT_SENT, STEERING, STEERS, UNSAFE
from certification.engine.values.valid import NoValue, shared_simplest
from certification.engine.verdicts.outcomes import STRONG_ONLY
from portal.network.messages import Request
from registry.descriptions.expressions.nodes import Scope, value_or_null
from registry.descriptions.expressions.operators import show
from registry.descriptions.model.suite import ANY_FAULT, Pin, Step
from registry.descriptions.values.paths import overlap
from registry.descriptions.values.shapes import Value
from registry.descriptions.values.unread import read_at
from registry.descriptions.values.validity import written
from registry.descriptions.wording import clipped, count, printable

MOST_DIFFERENCES = 50
KEPT_VALUE = 2_000
TOLD_VALUE = 120


class Cue:
    """A step made ready for one run. A request that never varies is written only once."""

    def __init__(self, stage: Stage, step: Step) -> None:
        """Raises `NoValue` if the run cannot send it."""
        for name in () if stage.options.side_effects else step.headers:
            if STEERING.fullmatch(name) or name.lower() == "content-type":
                raise NoValue(UNSAFE.format(STEERS.format(name)))
        self.stage, self.step = stage, step
        self.operation = operation = stage.operations[step.call]
        self.inputs = stage.specification.inputs.get(step.call, {}) | step.inputs
        self.base = {} if step.send else dict(shared_simplest(operation.request))
        self.declared = stage.mentions.faults(operation) | step.statuses
        self.rounded = stage.mentions.is_rounded(operation)
        self.unsaid = tuple(path for path, value in self.inputs.items() if "params" in value.roots)
        self._fixed: tuple[Intent, Request] | None = None
        sent = (*self.inputs.values(), *step.headers.values())
        if not (step.send or any(value.variables for value in sent)):
            self._fixed = self.call(Scope(params=stage.options.params))

    def call(self, scope: Scope) -> tuple[Intent, Request]:
        if self._fixed:
            return self._fixed
        request, scope.input = self.operation.request, self.base
        inputs = pinned(request, self.base, evaluated(request, self.inputs, scope))
        intent = Intent(self.operation, inputs, unsaid=self.unsaid)
        return intent, self._with_headers(self.stage.binding.encode(self.operation, inputs), scope)

    def _with_headers(self, request: Request, scope: Scope) -> Request:
        if not self.step.headers:
            return request
        own = {n: each for n, each in self.step.headers.items() if n.lower() not in NOT_SENT}
        values = {name: value_or_null(each, scope) for name, each in own.items()}
        lines = [f"{name}: {printable(written(value))}" for name, value in values.items()]
        return replace(request, headers=(*request.headers, *lines))

    @property
    def generates(self) -> bool:
        return not all(any(overlap((name,), path) for path in self.inputs) for name in self.base)

    async def speak(
        self,
        conversation: Conversation,
        intent: Intent,
        request: Request,
        scope: Scope,
        follower: Dialogue | None,
    ) -> Answer:
        answer = await conversation.exchange(intent, request, self.declared)
        if follower and not follower.is_over:
            with suppress(Over):
                follower.follow(conversation.turns[-1], answer, judging=False)
        scope.input, scope.result, scope.status = intent.inputs, answer.content, answer.status
        scope.rounded = self.rounded
        return answer

    def judge(self, conversation: Conversation, scope: Scope) -> None:
        """All but the outcome. Raises `Undefined`."""
        step, is_excused = self.step, conversation.is_excused("expectation")
        for expectation in step.expect:
            if expectation.holds(scope):
                continue
            if is_excused:
                conversation.excuse()
            else:
                charge = wrong_answer(
                    "expectation", step.call, self.where(conversation), expectation, scope
                )
                charge = replace(charge, detail=f"{step.place} {charge.detail}")
                self.accuse(conversation, charge, *sides(expectation, scope))
        if step.pin and not is_excused:
            self._compare(conversation, step.pin, scope)
        if step.within:
            conversation.check_time(step.within, SLOW)
        if step.located:
            if not (made := located_id(conversation.turns[-1])):
                self._accuse_of_no_location(conversation)
            scope.variables[step.located] = made
        if step.set:
            scope.variables.update({name: each.evaluate(scope) for name, each in step.set.items()})

    def _accuse_of_no_location(self, conversation: Conversation) -> None:
        facts = "it has no Location header"
        message = f"{self.step.call} gave a wrong answer {self.where(conversation)}: {facts}."
        charge = Charge("expectation", message, "Location", f"but {facts}")
        self.accuse(conversation, charge, "Location", "an address", "none")

    def accuse_of_outcome(self, conversation: Conversation, scope: Scope, answer: Answer) -> None:
        step = self.step
        charge = wrong_outcome(step.call, self.where(conversation), step.fault, answer, "the step")
        if answer.outcome is Outcome.REFUSAL and not step.send:
            conversation.note_setback()
            if breach := self.stage.binding.breach(self.operation, scope.input):
                conversation.doubt(f"{step.place}: this step's inputs break the schema: {breach}.")
        needs = charge.needs if self.generates else Needs.NOTHING
        detail = f"{step.place} {step.name}".strip()
        wanted = {None: "ok", ANY_FAULT: "a refusal"}.get(step.fault, f"the fault {step.fault}")
        if step.pin:  # a recording has many steps that one change breaks
            detail = f"expected {wanted}"
        charge, came = replace(charge, detail=detail, needs=needs), conversation.turns[-1]
        self.accuse(conversation, charge, "outcome", wanted, outcome_of(came))

    def accuse(
        self, conversation: Conversation, charge: Charge, field: str, expected: str, actual: str
    ) -> None:
        _excuse_lateness(conversation)
        number = len(conversation.turns)
        difference = Difference(number, self.step.call, field, expected, actual, soft=True)
        conversation.accuse(replace(charge, differences=(difference,)))

    def _compare(self, conversation: Conversation, pin: Pin, scope: Scope) -> None:
        """A case that fails only the strong check goes on, so that both have their outcome."""
        expected, number, call = pin.answer.evaluate(scope), len(conversation.turns), self.step.call
        strong = Comparison(self.operation.response, pin.ignore, pin.unordered)
        result = read_at(scope.result)
        found = list(strong.mismatches(expected, result))
        is_status_right = pin.status in (None, scope.status)
        if is_status_right and not found:
            return
        _excuse_lateness(conversation)
        soft = list(replace(strong, only=pin.soft).mismatches(expected, result))
        in_soft = {each.path for each in soft}
        found = [*soft, *(each for each in found if each.path not in in_soft)][:MOST_DIFFERENCES]
        rows = [(spot_of(e.path), e.expected, e.actual, e.path in in_soft) for e in found]
        rows += [] if is_status_right else [("status", pin.status, scope.status, False)]
        differences = tuple(
            Difference(number, call, field, _shown(wanted), _shown(got), is_soft)
            for field, wanted, got, is_soft in rows
        )
        charge = self._wrong_fields(conversation, differences)
        charge = replace(charge, detail=field_of(found[0].path) if found else "status")
        if soft:
            conversation.accuse(replace(charge, check="expectation"))
        if self.stage.options.mode == "strong":
            conversation.file(charge)
        elif conversation.purse.kept is None:
            suspicion = Suspicion(charge, list(conversation.turns), conversation.case)
            self.stage.findings.mark_case(suspicion)

    def _wrong_fields(
        self, conversation: Conversation, differences: tuple[Difference, ...]
    ) -> Charge:
        first, *others = differences
        actual, expected = clipped(first.actual, TOLD_VALUE), clipped(first.expected, TOLD_VALUE)
        facts = f"{first.field} is {actual}, expected {expected}"
        more = f" (and {count(len(others), 'more difference')})" if others else ""
        message = f"{self.step.call} gave a wrong answer {self.where(conversation)}: {facts}{more}."
        case = conversation.case
        level = case.level if case else "must"
        return Charge(STRONG_ONLY, message, "", f"but {facts}", level, differences=differences)

    def where(self, conversation: Conversation) -> str:
        if conversation.case is None:
            return "in the setup"
        step = f", step '{self.step.name}'" if self.step.name else ""
        return f"in the case '{conversation.case.name}'{step}"


def _shown(value: Value) -> str:
    return clipped(show(value), KEPT_VALUE)


def _excuse_lateness(conversation: Conversation) -> None:
    """Once a call has missed its deadline, a correct service may answer otherwise."""
    case, turns = conversation.case, conversation.turns
    if case is None:
        return
    for step, turn in zip(case.steps, turns, strict=False):
        call, seconds = step.deadline or (1, inf)
        if turn.response.received - turns[call - 1].response.sent > seconds:
            reason = f"its calls came too slowly for a deadline of {seconds:g} s"
            conversation.stage.coverage.items[case].reason = reason
            conversation.end()
