"""What a schema takes in from others in the same place: by `$ref`, `allOf` and inheritance."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from registry.descriptions.formats.openapi.references import Contract, Node
from registry.descriptions.problems import SpecificationError

ALTERNATIVES = ("oneOf", "anyOf")


def last_name(reference: str) -> str:
    """The name that a reference gives its schema: `Pet` in `#/definitions/Pet` or `Pet.yaml`."""
    name = reference.rstrip("#").rpartition("/")[2]
    return name if "#/" in reference else name.rpartition(".")[0] or name


class Composition:
    def __init__(self, contract: Contract) -> None:
        self.contract = contract
        self._merged: dict[int, list[Node]] = {}
        self._marked: dict[tuple[int, str], frozenset[str]] = {}

    def merged(self, node: Node) -> list[Node]:
        """The schema and every other that must hold with it."""
        if not node.is_mapping:
            return []
        if id(node.value) not in self._merged:
            self._merged[id(node.value)] = list(self._reached(node, ("allOf",)))
        return self._merged[id(node.value)]

    def marked(self, node: Node, mark: str) -> frozenset[str]:
        """The properties that are `readOnly`, or `writeOnly`."""
        key = id(node.value), mark
        if key not in self._marked:
            self._marked[key] = frozenset(
                name
                for part in self.merged(node)
                for name, each in part.get("properties").entries()
                if any(source.flag(mark) for source in self.merged(each))
            )
        return self._marked[key]

    def demanded(self, node: Node) -> set[str]:
        """The properties that the schema or one of its alternatives requires."""
        parts = self._reached(node, ("allOf", *ALTERNATIVES))
        return {str(name.value) for part in parts for name in part.get("required").elements()}

    def offers(self, parent: Node, child: Node) -> bool:
        """Whether the parent lists as an alternative the very schema that extends it."""
        alternatives = (each for key in ALTERNATIVES for each in parent.get(key).elements())
        return any(part.value is child.value for each in alternatives for part in self.merged(each))

    def discriminator(self, node: Node) -> str:
        return node.text("discriminator") or node.get("discriminator").text("propertyName")

    def tags(self, holder: Node, schema: Node, name: str) -> list[str]:
        """The values of the holder's discriminator that mean this schema."""
        mapped = [tag for tag, each in self._mapping(holder) if each.value is schema.value]
        given = schema.text("x-discriminator-value") or schema.text("x-ms-discriminator-value")
        return mapped or [given or name]

    def fixes(self, node: Node, name: str) -> bool:
        """Whether the schema itself says which values the property takes."""
        properties = (part.get("properties").get(name) for part in self.merged(node))
        sources = (source for each in properties for source in self.merged(each))
        return any(source.has("enum") or source.has("const") for source in sources)

    def subtypes(self, base: Node) -> list[tuple[str, Node]]:
        """The named schemas that extend one with a discriminator."""
        mapped = [(tag, each) for tag, each in self._mapping(base) if self._extends(each, base)]
        return mapped or self._heirs[id(base.value)]

    def _extends(self, node: Node, base: Node) -> bool:
        with suppress(SpecificationError):
            return any(part.value is base.value for part in self.merged(node))
        return False

    def _mapping(self, holder: Node) -> Iterator[tuple[str, Node]]:
        for tag, entry in holder.get("discriminator").get("mapping").entries():
            reference = str(entry.value)
            try:
                named = self._named.get(reference)
                yield tag, named if named.is_mapping else self.contract.target(entry, reference)
            except SpecificationError as error:
                self.contract.warn(entry, error.problems[0].message)

    @cached_property
    def _named(self) -> Node:
        root = self.contract.root
        is_swagger = self.contract.is_swagger
        return root.get("definitions") if is_swagger else root.get("components").get("schemas")

    @cached_property
    def _heirs(self) -> dict[int, list[tuple[str, Node]]]:
        heirs = defaultdict(list)
        for name, node in self._named.entries():
            with suppress(SpecificationError):
                for part in self.merged(node)[1:]:
                    heirs[id(part.value)].append((name, node))
        return heirs

    def _reached(self, node: Node, through: tuple[str, ...]) -> Iterator[Node]:
        waiting, seen = [node], set()
        while waiting:
            node = waiting.pop()
            if node.is_mapping and id(node.value) not in seen:
                seen.add(id(node.value))
                yield node
                for key in through:
                    if key in node.value:
                        waiting += reversed(node.get(key).elements())
                if (reference := node.reference) is not None:
                    waiting.append(self.contract.target(node.get("$ref"), reference))
