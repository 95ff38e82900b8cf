"""Which types may stand for a type, and which elements for an element."""

from collections import defaultdict
from functools import cached_property

from registry.descriptions.formats.xsd.nodes import Node
from registry.descriptions.formats.xsd.schemas import REDEFINED, Schemas


def derivation_of(complex_type: Node) -> Node | None:
    """Its `extension` or `restriction`."""
    content = complex_type.child("complexContent", "simpleContent")
    return content and content.child("extension", "restriction")


def blocked_by(node: Node) -> frozenset[str]:
    words = node.element.get("block", node.source.root.get("blockDefault", "")).split()
    return frozenset(("extension", "restriction", "substitution") if "#all" in words else words)


def _needs_wildcard(node: Node) -> bool:
    needed = (each for each in node.children() if each.occurs[0])
    return node.kind == "any" or any(map(_needs_wildcard, needed))


class Lineage:
    def __init__(self, schemas: Schemas) -> None:
        self.schemas = schemas

    def derived_types(self, name: str, blocked: frozenset[str]) -> list[str]:
        """The concrete ones, nearest first."""
        return self._below("type", name, blocked)

    def substitutes(self, name: str, head: Node) -> list[str]:
        return self._below("element", name, blocked_by(head))

    @cached_property
    def fillers(self) -> list[tuple[Node, bool]]:
        """The global elements that can fill a strict wildcard, plainest first, and if only as nil.

        One that needs a wildcard filled itself might lead back to itself without end.
        """
        found = []
        for (sort, _), node in self.schemas.components.items():
            if sort == "element" and not node.says("abstract"):
                typed = self.schemas.components.get(("type", node.reference("type")), node)
                as_nil = _needs_wildcard(typed)
                if node.says("nillable") or not as_nil:
                    found.append((as_nil, len(list(typed.descendants())), node))
        return [(node, as_nil) for as_nil, _, node in sorted(found, key=lambda each: each[:2])]

    def _below(self, sort: str, name: str, blocked: frozenset[str]) -> list[str]:
        if (sort, name) not in self._children:
            return []
        found, seen = [name], {name}
        for parent in found:
            for child, method in self._children.get((sort, parent), ()):
                if method not in blocked and child not in seen:
                    seen.add(child)
                    found.append(child)
        return [
            each
            for each in found[1:]
            if not self.schemas.components[sort, each].says("abstract")
            and not each.endswith(REDEFINED)
        ]

    @cached_property
    def _children(self) -> dict[tuple[str, str], list[tuple[str, str]]]:
        children = defaultdict(list)
        for (sort, name), node in self.schemas.components.items():
            if sort == "element":
                for head in node.get("substitutionGroup").split():
                    children[sort, node.resolve(head)].append((name, "substitution"))
            elif sort == "type" and (derivation := derivation_of(node)):
                children[sort, derivation.reference("base")].append((name, derivation.kind))
        return dict(children)
