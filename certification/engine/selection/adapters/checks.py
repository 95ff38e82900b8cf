"""Writes the cases of a suite as Python functions over a generated client."""

from collections.abc import Iterator

from certification.engine.selection.adapters.spelling import identifiers, literal, scalar_type
from certification.engine.solving.composer import evaluated, pinned
from certification.engine.values.valid import NoValue, simplest
from registry.descriptions.expressions.nodes import Apply, Constant, Node, Reference, Scope
from registry.descriptions.model.interface import Operation
from registry.descriptions.model.suite import Case, Step
from registry.descriptions.values.conversion import typed
from registry.descriptions.values.paths import field_at
from registry.descriptions.values.shapes import Shape

INFIX = ("and", "or", "in", "<", "<=", ">", ">=", "+", "-", "*", "/")
CALLS = {"=": "same", "<>": "not same", "not": "not ", "size": "len", "abs": "abs", "sum": "sum"}


class Unspellable(Exception):
    """The case says something that the generated program has no words for."""


def case_function(
    name: str, case: Case, operations: dict[str, Operation], methods: dict[str, str]
) -> str:
    lines = [f"def {name}(client: Any) -> None:"]
    lines += ["    kept: dict[str, Any] = {}"] * any(step.set for step in case.steps)
    for step in case.steps:
        if step.call not in methods or step.pin or step.headers:
            raise Unspellable
        lines += (f"    {line}" for line in _step(step, operations[step.call], methods[step.call]))
    return "\n".join(lines)


def _step(step: Step, operation: Operation, method: str) -> Iterator[str]:
    speller = _Speller(operation, _arguments(step, operation))
    names = identifiers(operation.request.fields)
    given = ", ".join(f"{names[k]}={text}" for k, text in speller.arguments.items() if k in names)
    call = f"client.{method}({given})"
    if step.fault:
        if step.expect or step.set:
            raise Unspellable
        yield f"refused({step.fault!r}, lambda: {call})"
        return
    yield f"result = {call}"
    for each in step.expect:
        yield f"expect({speller.spelt(each)}, {str(each)!r}, result)"
    if step.set:
        pairs = (f"{name!r}: {speller.spelt(each)}" for name, each in step.set.items())
        yield f"kept |= {{{', '.join(pairs)}}}"


def _arguments(step: Step, operation: Operation) -> dict[str, str]:
    request = operation.request
    fixed = {path: node for path, node in step.inputs.items() if not node.references}
    try:
        message = pinned(request, simplest(request), evaluated(request, fixed, Scope()))
    except NoValue as error:
        raise Unspellable from error
    shapes = {name: each.shape for name, each in request.fields.items()}
    texts = {name: literal(value, shapes.get(name)) for name, value in message.items()}
    for path, node in step.inputs.items():
        if node.references:
            if not all(isinstance(each, str) for each in path):
                raise Unspellable
            name, value = str(path[0]), _Speller(operation, {}).spelt(node)
            texts[name] = f"put_in({texts.get(name)}, {path[1:]!r}, {value})" if path[1:] else value
    return texts


class _Speller:
    def __init__(self, operation: Operation, arguments: dict[str, str]) -> None:
        self.operation, self.arguments = operation, arguments

    def spelt(self, node: Node, like: Shape | None = None) -> str:
        """A literal takes the type of the field that it meets."""
        if isinstance(node, Constant):
            return literal(typed(like, node.value) if like else node.value, like)
        if isinstance(node, Reference):
            return self._reference(node)
        assert isinstance(node, Apply)
        shapes = (self._shape(each) for each in node.references if node.name != "in")
        like = next((each for each in shapes if each), like)
        if node.name not in ("=", "<>") and scalar_type(like) in ("Any", "str"):
            like = None
        parts = [
            self.spelt(each, like if self._is_direct(node) else None) for each in node.operands
        ]
        if node.name in INFIX:
            return "(" + f" {node.name} ".join(parts) + ")"
        if node.name in CALLS:
            return f"({CALLS[node.name]}({', '.join(parts)}))"
        if node.name == "list":
            return f"[{', '.join(parts)}]"
        raise Unspellable

    def _is_direct(self, node: Apply) -> bool:
        return not any(isinstance(each, Apply) and each.name == "size" for each in node.operands)

    def _shape(self, name: Reference) -> Shape | None:
        messages = {"result": self.operation.response, "input": self.operation.request}
        field = field_at(messages.get(name.root), name.path)
        return field.shape if field else None

    def _reference(self, name: Reference) -> str:
        if name.root == "input" and name.path[:1] and name.path[0] in self.arguments:
            text, path = self.arguments[str(name.path[0])], name.path[1:]
        elif name.root in ("result", "variables"):
            text, path = "result" if name.root == "result" else "kept", name.path
        else:
            raise Unspellable
        return f"picked({text}, {path!r})" if path else text
