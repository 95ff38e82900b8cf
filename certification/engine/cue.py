"""A written step made ready for one run: its request, and the judging of its answer."""

from contextlib import suppress
from dataclasses import replace

from certification.engine.bindings.base import Answer, Outcome
from certification.engine.charge import Needs
from certification.engine.conversation import Conversation, Over
from certification.engine.dialogue import Dialogue
from certification.engine.misfits import SLOW, wrong_answer, wrong_outcome
from certification.engine.solving.composer import evaluated, pinned
from certification.engine.stage import Stage
from certification.engine.turns import Intent
from certification.engine.values.valid import simplest
from portal.network.messages import Request
from registry.descriptions.expressions.nodes import Scope
from registry.descriptions.paths import overlap
from registry.descriptions.suite import Step


class Cue:
    """A step made ready for one run. A request that never varies is written only once."""

    def __init__(self, stage: Stage, step: Step) -> None:
        self.stage, self.step = stage, step
        self.operation = operation = stage.operations[step.call]
        self.inputs = stage.specification.inputs.get(step.call, {}) | step.inputs
        self.base = {} if step.send else simplest(operation.request)
        self.declared = stage.declared_faults(operation) | step.statuses
        self.rounded = stage.is_rounded(operation)
        self.unsaid = tuple(path for path, value in self.inputs.items() if "params" in value.roots)
        self._fixed: tuple[Intent, Request] | None = None
        if not (step.send or any(value.variables for value in self.inputs.values())):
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
        scope.input, scope.result, scope.status = intent.inputs, answer.result, answer.status
        scope.rounded = self.rounded
        return answer

    def judge(self, conversation: Conversation, scope: Scope) -> None:
        """All but the outcome. Raises `Undefined`."""
        step = self.step
        for expectation in step.expect:
            if not expectation.holds(scope):
                charge = wrong_answer(
                    "expectation", step.call, self.where(conversation), expectation, scope
                )
                conversation.accuse(replace(charge, detail=f"{step.place} {charge.detail}"))
        if step.within:
            conversation.check_time(step.within, SLOW)
        if step.set:
            scope.variables.update({name: each.evaluate(scope) for name, each in step.set.items()})

    def accuse_of_outcome(self, conversation: Conversation, scope: Scope, answer: Answer) -> None:
        step = self.step
        charge = wrong_outcome(step.call, self.where(conversation), step.fault, answer, "the step")
        if answer.outcome is Outcome.REFUSAL and not step.send:
            conversation.note_setback()
            if breach := self.stage.binding.breach(self.operation, scope.input):
                conversation.doubt(f"{step.place}: this step's inputs break the schema: {breach}.")
        needs = charge.needs if self.generates else Needs.NOTHING
        detail = f"{step.place} {step.name}".strip()
        conversation.accuse(replace(charge, detail=detail, needs=needs))

    def where(self, conversation: Conversation) -> str:
        if conversation.case is None:
            return "in the setup"
        step = f", step '{self.step.name}'" if self.step.name else ""
        return f"in the case '{conversation.case.name}'{step}"
