"""Checks that protocols and suites name only what the interface has."""

from collections.abc import Collection, Iterable

from registry.descriptions.expressions.nodes import Node, Reference, Scope, value_or_null
from registry.descriptions.model.interface import Interface, Operation
from registry.descriptions.model.protocol import Protocol, Transition
from registry.descriptions.model.suite import ANY_FAULT, Case, Inputs, Pin, Step
from registry.descriptions.problems import Place, Problem, did_you_mean
from registry.descriptions.values.paths import (
    Path,
    field_at,
    fields_of,
    parse_path,
    path_text,
    value_at,
)
from registry.descriptions.values.shapes import Record, Shape, item_of


class References:
    """Gathers the problems, and the parameters in use. A misspelt field would read as null and
    get the service accused, so each is an error."""

    def __init__(self, interface: Interface) -> None:
        self.interface = interface
        self.problems: list[Problem] = []
        self.params: dict[str, str] = {}
        self.variables: Collection[str] = ()  # of what is being checked, for suggestions

    def check_case(self, case: Case) -> None:
        self.variables = (*case.variables, *case.takes, *(n for e in case.steps for n in e.set))
        for step in case.steps:
            self.check_call(step)
        self.variables = ()

    def check_protocol(self, protocol: Protocol) -> None:
        self.variables = (*protocol.variables, *protocol.clocks)
        for step in protocol.setup:
            self.check_call(step)
        for transition in protocol.transitions:
            if transition.call:
                self.check_call(transition)
            else:
                expressions = (transition.pre, *transition.set.values())
                self.check_names(transition.place, None, expressions, answered=False)
        usable = [each for each in self.interface.operations.values() if not each.defect]
        for path, value in protocol.inputs.items():
            taker = next((each for each in usable if field_at(each.request, path)), None)
            self.check_names(protocol.place, taker, [value], answered=False)
            if taker is None:
                hint = did_you_mean(path_text(path), (n for e in usable for n in e.request.fields))
                self._refuse(
                    protocol.place, f"no operation has the input '{path_text(path)}'.{hint}"
                )

    def check_call(self, call: Step | Transition) -> None:
        operation = self.operation(call.place, call.call or "")
        if operation is None or operation.defect:
            return
        self.check_inputs(call.place, operation, call.inputs)
        if isinstance(call, Transition):
            self.check_names(call.place, operation, [call.pre], answered=False)
        checks = call.expect if isinstance(call, Step) else (call.post,)
        after = (*checks, *call.set.values())
        self.check_names(call.place, operation, after, answered=True, refused=bool(call.fault))
        if isinstance(call, Step):
            self.check_names(call.place, operation, call.headers.values(), answered=False)
            if call.pin:
                self._check_pin(call, call.pin, operation)
        fault = call.fault or ANY_FAULT
        if fault != ANY_FAULT and fault not in operation.faults and not _is_status(fault):
            declared = ", ".join(operation.faults) or "none"
            hint = did_you_mean(fault, operation.faults) or f" It declares {declared}."
            self._refuse(call.place, f"{operation.name} has no fault '{fault}'.{hint}")

    def _check_pin(self, step: Step, pin: Pin, operation: Operation) -> None:
        """A misspelt soft field would be compared with nothing, and always pass."""
        self.check_names(step.place, operation, [pin.answer], answered=False)
        owner, recorded = f"the answer of {operation.name}", value_or_null(pin.answer, Scope())
        shape = operation.response
        if isinstance(shape, Record) and not (shape.open or step.fault):
            for name in recorded if isinstance(recorded, dict) else ():
                self._check_path(step.place, owner, shape, (name,))
        for path in (parse_path(each)[1:] for each in pin.soft if not step.fault):
            if value_at(recorded, path) in (None, []):
                self._check_path(step.place, owner, operation.response, path)

    def operation(self, place: Place, name: str) -> Operation | None:
        if name not in self.interface.operations:
            hint = did_you_mean(name, self.interface.operations)
            file = self.interface.file.rpartition("/")[2]
            self._refuse(place, f"no operation '{name}' in {file}.{hint}")
        return self.interface.operations.get(name)

    def check_inputs(self, place: Place, operation: Operation, inputs: Inputs) -> None:
        for path in inputs:
            self._check_path(place, f"the request of {operation.name}", operation.request, path)
        self.check_names(place, operation, inputs.values(), answered=False)

    def check_names(
        self,
        place: Place,
        operation: Operation | None,
        expressions: Iterable[Node],
        answered: bool,
        refused: bool = False,
    ) -> None:
        for reference in (each for node in expressions for each in node.references):
            if reference.root == "params" and reference.path:
                self.params[str(reference.path[0])] = ""
            elif reference.root in ("result", "status") and not answered:
                self._refuse(place, f"'{reference}' is not known before the answer has come.")
            elif reference.root == "input":
                self._check_input(place, operation, reference)
            elif reference.root == "result" and operation and not refused:
                owner = f"the answer of {operation.name}"
                self._check_path(place, owner, operation.response, reference.path)

    def _check_input(self, place: Place, operation: Operation | None, name: Reference) -> None:
        word = path_text(name.path[:1])
        fields = [*fields_of(operation.request)] if operation else []
        hint = did_you_mean(word, self.variables)
        # A field that is closer than any variable is suggested below.
        is_near = hint and hint == did_you_mean(word, [*fields, *self.variables])
        if operation is None or (is_near and word not in (*fields, *self.variables)):
            self._refuse(place, f"there is no variable '{word}'.{hint}")
            return
        advice = " If it is a variable, declare it; if it is text, put it in single quotes."
        owner = f"the request of {operation.name}"
        self._check_path(place, owner, operation.request, name.path, advice)

    def _check_path(
        self, place: Place, owner: str, shape: Shape | None, path: Path, advice: str = ""
    ) -> None:
        for length in range(1, len(path) + 1):
            if field_at(shape, path[:length]):
                continue
            parent = field_at(shape, path[: length - 1])
            holder = item_of(parent.shape) if parent else None
            hint = did_you_mean(str(path[length - 1]), fields_of(holder))
            if hint or not (isinstance(holder, Record) and holder.is_map):
                message = f"{owner} has no field '{path_text(path[:length])}'."
                self._refuse(place, message + (hint or advice))
            return

    def _refuse(self, place: Place, message: str) -> None:
        if (problem := Problem(place, message)) not in self.problems:
            self.problems.append(problem)


def _is_status(fault: str) -> bool:
    return len(fault) == 3 and fault.isdecimal() and fault[0] in "45"
