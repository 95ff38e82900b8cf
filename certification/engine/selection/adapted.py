"""Lets the engine speak the required interface to a candidate."""

from collections.abc import Iterator
from dataclasses import replace

from certification.engine.bindings.base import Answer, Binding, Outcome
from certification.engine.bindings.choice import bind
from certification.engine.identifiers.names import successes
from certification.engine.options import Options
from certification.engine.running.stage import Stage
from certification.engine.selection.adapters.parts.carrying import carried
from certification.engine.selection.wrappers import Mapping, Wrapper, faults_meant, frame_of
from portal.network.messages import Request, Response
from registry.descriptions.model.interface import Interface, Operation
from registry.descriptions.specification import Specification
from registry.descriptions.values.conversion import typed
from registry.descriptions.values.shapes import Fields
from registry.descriptions.values.validity import violation


class AdaptedBinding(Binding):
    """Takes and gives the required messages, and puts the candidate's on the wire.

    Whether an operation is free of side effects is for the candidate alone to say.
    """

    def __init__(self, required: Interface, candidate: Binding, wrapper: Wrapper) -> None:
        self.candidate, self.wrapper = candidate, dict(wrapper)
        self._operations = {
            name: replace(required.operations[name], safe=candidate.operations[m.operation].safe)
            for name, m in wrapper.items()
            if m.operation in candidate.operations
        }

    @property
    def operations(self) -> dict[str, Operation]:
        return self._operations

    def translated(self, mapping: Mapping, inputs: Fields) -> tuple[Operation, Fields]:
        operation = self.candidate.operations[mapping.operation]
        moved = carried(inputs, mapping.inputs, frame_of(operation.request))
        return operation, typed(operation.request, moved or {})

    def encode(self, operation: Operation, inputs: Fields) -> Request:
        return self.candidate.encode(*self.translated(self.wrapper[operation.name], inputs))

    def breach(self, operation: Operation, inputs: Fields) -> str:
        return self.candidate.breach(*self.translated(self.wrapper[operation.name], inputs))

    def garbled(self, operation: Operation, inputs: Fields) -> Iterator[tuple[str, Request]]:
        return self.candidate.garbled(*self.translated(self.wrapper[operation.name], inputs))

    def sample(self, operation: Operation, inputs: Fields) -> tuple[str, bytes]:
        return self.candidate.sample(*self.translated(self.wrapper[operation.name], inputs))

    def skim(self, operation: Operation, response: Response) -> Answer:
        mapping = self.wrapper[operation.name]
        answer = self.candidate.decode(self.candidate.operations[mapping.operation], response)
        if answer.outcome is Outcome.REFUSAL:
            meant = faults_meant(mapping, operation.faults, answer.faults)
            return replace(answer, faults=(*meant, *answer.faults))
        if answer.outcome is not Outcome.SUCCESS or answer.breach or answer.unchecked:
            return answer
        status = int(min(successes(operation), default=answer.status))
        if (shape := operation.response) is None:
            return replace(answer, content=None, status=status)
        result = typed(shape, carried(answer.result, mapping.outputs, frame_of(shape)))
        breach = violation(shape, result)
        breach = breach and f"as the required result, {breach}"
        return replace(answer, content=result, status=status, breach=breach)


def adapted_stage(
    required: Specification, candidate: Interface, wrapper: Wrapper, options: Options
) -> tuple[Stage, AdaptedBinding]:
    """Raises `OptionError`. The caller closes the stage's scheduler."""
    inner = bind(candidate, options.endpoint, options.binding)
    binding = AdaptedBinding(required.interface, inner, wrapper)
    interface = replace(
        required.interface, operations=required.interface.operations | binding.operations
    )
    return Stage(replace(required, interface=interface), options, binding), binding
