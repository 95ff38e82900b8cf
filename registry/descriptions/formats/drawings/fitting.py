"""Fits a flat transition's expressions to its operation. What does not fit becomes unreadable."""

import re
from collections.abc import Collection, Iterable

from registry.descriptions.checking.references import References
from registry.descriptions.expressions.inference import Inference
from registry.descriptions.expressions.mismatches import mismatches
from registry.descriptions.expressions.nodes import (
    Apply,
    Constant,
    Node,
    Reference,
    all_of,
    conjuncts,
    rewritten,
)
from registry.descriptions.formats.drawings.labels import folded
from registry.descriptions.formats.drawings.phrases import Phrasebook, present
from registry.descriptions.model.interface import Interface, Operation
from registry.descriptions.model.protocol import Transition
from registry.descriptions.values.paths import field_at, fields_of
from registry.descriptions.values.shapes import Many


class Fitter:
    """`attributes` are those of a UML class, which a parameter of the same name would hide."""

    def __init__(self, interface: Interface, book: Phrasebook, attributes: Collection[str]) -> None:
        self.interface, self.book, self.attributes = interface, book, attributes

    def respell(self, transition: Transition) -> None:
        """Names take the interface's spelling, and `result` alone means the answer's one field."""
        if not (operation := self._operation(transition)):
            return

        def respelled(node: Node) -> Node:
            return rewritten(node, lambda name: self._name(name, operation))

        transition.pre, transition.post = (
            all_of(*map(respelled, conjuncts(each))) for each in (transition.pre, transition.post)
        )
        transition.set = {name: respelled(each) for name, each in transition.set.items()}
        if transition.fault:
            transition.fault = _spelling(transition.fault, (*operation.faults, "any"))

    def check(self, transition: Transition, inference: Inference) -> None:
        operation = self._operation(transition)
        if transition.call and not operation:
            return

        def checked(node: Node, answered: bool, is_condition: bool = True) -> Node:
            node = _with_literals(node, inference, operation)
            references = References(self.interface)
            references.variables = self.book.names.variables
            refused = bool(transition.fault)
            references.check_names(transition.place, operation, [node], answered, refused)
            causes = [each.message for each in references.problems] or [
                each.message for each in mismatches(node, inference, operation, is_condition)
            ]
            causes += self._hidden(node, operation)
            origins = (self.book.origins.get(each) for each in node.references)
            place, text = next(filter(None, origins), (transition.place, str(node)))
            return self.book.give_up(place, text, causes[0]) if causes else node

        answered = bool(operation)
        transition.pre = all_of(*(checked(each, False) for each in conjuncts(transition.pre)))
        transition.post = all_of(*(checked(e, answered) for e in conjuncts(transition.post)))
        transition.set = {n: checked(each, answered, False) for n, each in transition.set.items()}

    def _operation(self, transition: Transition) -> Operation | None:
        operation = self.interface.operations.get(transition.call or "")
        return operation if operation and not operation.defect else None

    def _name(self, name: Reference, operation: Operation) -> Reference:
        if name.root not in ("input", "result") or name not in self.book.origins:
            return name
        shape = operation.request if name.root == "input" else operation.response
        path: tuple[str | int, ...] = ()
        fields = fields_of(shape)
        is_missing = not name.path or _spelling(str(name.path[0]), fields) not in fields
        if name.root == "result" and len(fields) == 1 and is_missing:
            path = (*fields,)
        for key in name.path:
            holder = field.shape if (field := field_at(shape, path)) else None
            holder = holder.item if isinstance(holder, Many) else holder
            path += (_spelling(key, fields_of(holder)) if isinstance(key, str) else key,)
        # A wrong name is reported as it was written.
        respelled = Reference(name.root, path if field_at(shape, path) else name.path)
        self.book.origins[respelled] = self.book.origins[name]
        return respelled

    def _hidden(self, node: Node, operation: Operation | None) -> list[str]:
        fields = operation.request.fields if operation else {}
        return [
            f"'{name}' is an attribute and an input. Write 'self.{name}' or 'input.{name}'."
            for each in node.references
            if each in self.book.origins
            for name in present(each)
            if name in self.attributes and name in fields
            if re.search(rf"(?<![\w.]){re.escape(name)}\b(?!@)", self.book.origins[each][1])
        ]


def _spelling(word: str, known: Iterable[str]) -> str:
    alike = [each for each in known if folded(each) == folded(word)]
    return alike[0] if len(alike) == 1 else word


def _with_literals(node: Node, inference: Inference, operation: Operation | None) -> Node:
    """`Mode::READ` and a bare `READ` mean the value 'read' of the other side's enumeration."""
    if not isinstance(node, Apply):
        return node
    operands = [_with_literals(each, inference, operation) for each in node.operands]
    for index in (0, 1) if node.name in ("=", "<>") else ():
        one, other = operands[index], operands[1 - index]
        is_field = isinstance(other, Reference) and other.root in ("input", "result")
        shape = inference.shape(other, operation) if is_field else None
        values = [each for each in (shape and shape.enumeration) or () if isinstance(each, str)]
        word = one.value if isinstance(one, Constant) else None
        if isinstance(one, Reference) and one.root == "input" and len(one.path) == 1:
            word = None if operation and field_at(operation.request, one.path) else one.path[0]
        if isinstance(word, str) and _spelling(word, values) in values:
            operands[index] = Constant(_spelling(word, values))
    return Apply(node.name, tuple(operands))
