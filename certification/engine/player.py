"""Plays written steps: a suite's case, or a protocol's setup."""

from contextlib import suppress
from dataclasses import replace

from certification.engine.bindings.base import Answer, Outcome
from certification.engine.charges import SLOW, wrong_answer, wrong_outcome
from certification.engine.conversation import Conversation, Over
from certification.engine.dialogue import Dialogue
from certification.engine.findings import Needs
from certification.engine.solving.composer import evaluated, pinned
from certification.engine.stage import Stage
from certification.engine.tracker import fault_fits
from certification.engine.turns import Intent
from certification.engine.values.valid import simplest
from portal.network.messages import Request
from registry.descriptions.expressions.nodes import Scope
from registry.descriptions.expressions.operators import Undefined
from registry.descriptions.paths import overlap
from registry.descriptions.suite import Step


class Cue:
    """A step made ready for one run. A request that never varies is written only once."""

    def __init__(self, stage: Stage, step: Step) -> None:
        self.stage, self.step = stage, step
        self.operation = operation = stage.operations[step.call]
        self.inputs = stage.specification.inputs.get(step.call, {}) | step.inputs
        self.base = simplest(operation.request)
        self.declared = stage.declared_faults(operation)
        self.rounded = stage.is_rounded(operation)
        self.unsaid = tuple(path for path, value in self.inputs.items() if "params" in value.roots)
        self._fixed: tuple[Intent, Request] | None = None
        if not any(value.variables for value in self.inputs.values()):
            self._fixed = self.call(Scope(params=stage.options.params))

    def call(self, scope: Scope) -> tuple[Intent, Request]:
        if self._fixed:
            return self._fixed
        request, scope.input = self.operation.request, self.base
        inputs = pinned(request, self.base, evaluated(request, self.inputs, scope))
        intent = Intent(self.operation, inputs, unsaid=self.unsaid)
        return intent, self.stage.binding.encode(self.operation, inputs)

    @property
    def generates(self) -> bool:
        return not all(any(overlap((name,), path) for path in self.inputs) for name in self.base)


async def play(
    conversation: Conversation, cues: list[Cue], scope: Scope, follower: Dialogue | None = None
) -> None:
    """The `follower` keeps track of where the steps leave the service, and judges nothing."""
    for cue in cues:
        intent, request = cue.call(scope)
        answer = await conversation.exchange(intent, request, cue.declared)
        if follower and not follower.is_over:
            with suppress(Over):
                follower.follow(conversation.turns[-1], answer, judging=False)
        scope.input, scope.result, scope.status = intent.inputs, answer.result, answer.status
        scope.rounded = cue.rounded
        try:
            _judge(conversation, cue, scope, answer)
        except Undefined as error:
            conversation.doubt(f"{cue.step.place}: this step cannot be decided: {error}.")


def _judge(conversation: Conversation, cue: Cue, scope: Scope, answer: Answer) -> None:
    step = cue.step
    if not fault_fits(step.fault, answer):
        _accuse_of_outcome(conversation, cue, scope, answer)
    for expectation in step.expect:
        if not expectation.holds(scope):
            charge = wrong_answer(
                "expectation", step.call, _where(conversation), expectation, scope
            )
            conversation.accuse(replace(charge, detail=f"{step.place} {charge.detail}"))
    if step.within:
        conversation.check_time(step.within, SLOW)
    if step.set:
        scope.variables.update({name: value.evaluate(scope) for name, value in step.set.items()})


def _accuse_of_outcome(conversation: Conversation, cue: Cue, scope: Scope, answer: Answer) -> None:
    step = cue.step
    charge = wrong_outcome(step.call, _where(conversation), step.fault, answer, "the step")
    if answer.outcome is Outcome.REFUSAL:
        conversation.note_setback()
        if breach := cue.stage.binding.breach(cue.operation, scope.input):
            conversation.doubt(f"{step.place}: this step's inputs break the schema: {breach}.")
    needs = charge.needs if cue.generates else Needs.NOTHING
    conversation.accuse(replace(charge, detail=str(step.place), needs=needs))


def _where(conversation: Conversation) -> str:
    return f"in the case '{conversation.case.name}'" if conversation.case else "in the setup"
