"""The parts of an OpenAPI document with their places, and what each `$ref` means."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import unquote

from registry.descriptions.files.bundle import Bundle
from registry.descriptions.files.documents import Mapping, Sequence, read_documents
from registry.descriptions.problems import Place, Problem, SpecificationError, did_you_mean
from registry.descriptions.values.validity import written


class Node(NamedTuple):
    """Asking for what is not there gives a node whose value is None, so reading never trips."""

    value: Any
    file: str
    line: int | None

    @property
    def place(self) -> Place:
        return Place(self.file, self.line)

    def has(self, key: str) -> bool:
        return isinstance(self.value, dict) and key in self.value

    def get(self, key: str) -> "Node":
        if not isinstance(self.value, Mapping):
            return Node(None, self.file, self.line)
        return Node(self.value.get(key), self.file, self.value.lines.get(key, self.line))

    def text(self, key: str) -> str:
        value = self.get(key).value
        return "" if isinstance(value, dict | list) else written(value).strip()

    def flag(self, key: str) -> bool:
        return self.has(key) and self.value[key] in (True, "true")

    def entries(self) -> Iterator[tuple[str, "Node"]]:
        return ((key, self.get(key)) for key in (self.value if self.is_mapping else ()))

    def elements(self) -> list["Node"]:
        if not isinstance(self.value, Sequence):
            return []
        pairs = zip(self.value, self.value.lines, strict=True)
        return [Node(value, self.file, line) for value, line in pairs]

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.value, Mapping)

    @property
    def reference(self) -> str | None:
        found = self.value.get("$ref") if self.is_mapping else None
        return found if isinstance(found, str) else None

    def error(self, message: str) -> SpecificationError:
        return SpecificationError.at(self.place, message)


def pointer_steps(pointer: str) -> list[str]:
    return [step.replace("~1", "/").replace("~0", "~") for step in pointer.split("/")[1:]]


class Contract:
    """The files of one OpenAPI description."""

    def __init__(self, bundle: Bundle, name: str, document: Mapping) -> None:
        self.root = Node(document, name, document.line)
        self.is_swagger = "openapi" not in document
        self.version = self.root.text("swagger" if self.is_swagger else "openapi")
        # From 3.1 on a schema is plain JSON Schema, where `$ref` does not silence its siblings.
        self.is_modern = not self.is_swagger and self.version[:3] not in ("3", "3.0")
        self.warnings: list[Problem] = []
        self._bundle = bundle
        self._roots = {name: self.root}
        self._targets: dict[tuple[str, str], Node] = {}
        self._warned: set[Problem] = set()

    def warn(self, node: Node, message: str) -> None:
        if (problem := Problem(node.place, message)) not in self._warned:
            self._warned.add(problem)
            self.warnings.append(problem)

    def gather_files(self) -> None:
        """Brings every file that is referred to into the bundle, so that it can be stored whole."""
        waiting = [(self.root.file, self.root.value)]
        while waiting:
            file, value = waiting.pop()
            if isinstance(value, Mapping):
                reference = value.get("$ref")
                if isinstance(reference, str) and (location := reference.partition("#")[0]):
                    known = len(self._roots)
                    # A file that is missing or broken is the defect of the operations that need it.
                    with suppress(SpecificationError):
                        root = self._file(Node(value, file, value.line), location)
                        if len(self._roots) > known and isinstance(root.value, Mapping | Sequence):
                            waiting.append((root.file, root.value))
            children = value.values() if isinstance(value, Mapping) else value
            waiting += [(file, each) for each in children if isinstance(each, Mapping | Sequence)]

    def resolved(self, node: Node) -> Node:
        """The end of a chain of references."""
        seen = set()
        while (reference := node.reference) is not None:
            if id(node.value) in seen:
                raise node.error(f"$ref '{reference}' leads back to itself.")
            seen.add(id(node.value))
            node = self.target(node.get("$ref"), reference)
        return node

    def optional(self, node: Node) -> Node:
        """Resolves a part that an operation can do without, such as an example."""
        try:
            return self.resolved(node)
        except SpecificationError as error:
            self.warn(node, error.problems[0].message)
            return Node(None, node.file, node.line)

    def target(self, origin: Node, reference: str) -> Node:
        key = origin.file, reference
        if key not in self._targets:
            location, _, fragment = reference.partition("#")
            root = self._file(origin, location) if location else self._roots[origin.file]
            self._targets[key] = _within(root, unquote(fragment), origin, reference)
        return self._targets[key]

    def _file(self, origin: Node, location: str) -> Node:
        name = self._bundle.follow(origin.file, location)
        if name is None:
            raise origin.error(
                f"the file '{location}' is missing. Supply it with this one, in a folder or a zip."
            )
        if name not in self._roots:
            documents = read_documents(name, self._bundle.files[name])
            self._roots[name] = Node(documents[0] if documents else None, name, 1)
        return self._roots[name]


def _within(node: Node, fragment: str, origin: Node, reference: str) -> Node:
    if fragment and not fragment.startswith("/"):
        if found := _anchored(node, fragment):
            return found
        fragment = f"/{fragment}"
    for step in pointer_steps(fragment if fragment != "/" else ""):
        if node.has(step):
            node = node.get(step)
        elif step in (indexes := {str(n): each for n, each in enumerate(node.elements())}):
            node = indexes[step]
        else:
            hint = did_you_mean(step, node.value if node.is_mapping else ())
            raise origin.error(f"$ref '{reference}' leads nowhere: there is no '{step}'.{hint}")
    return node


def _anchored(root: Node, anchor: str) -> Node | None:
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if node.text("$anchor") == anchor:
            return node
        waiting += [each for _, each in node.entries()] + node.elements()
    return None
