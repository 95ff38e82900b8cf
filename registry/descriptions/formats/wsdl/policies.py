"""What a binding asks for beyond SOAP, by an extension or a WS-Policy: addressing and MTOM."""

from collections.abc import Iterator
from functools import cached_property

from registry.descriptions.files.xml import local, namespace_of, tag_of
from registry.descriptions.formats.xsd.nodes import Node
from registry.descriptions.formats.xsd.standard import ADDRESSING, ADDRESSING_2004


class Policies:
    def __init__(self, roots: list[Node]) -> None:
        self._roots = roots

    def demands(self, subjects: list[Node]) -> tuple[str, bool]:
        """For a binding and its ports: the namespace of WS-Addressing, and whether MTOM is due."""
        addressing, mtom = "", False
        for assertion in self._assertions(subjects):
            if assertion.kind in ("UsingAddressing", "Addressing"):
                is_old = namespace_of(tag_of(assertion.element)).startswith(ADDRESSING_2004)
                addressing = ADDRESSING_2004 if is_old else ADDRESSING
            elif assertion.kind == "OptimizedMimeSerialization":
                mtom = attribute_named(assertion, "Optional") not in ("true", "1")
        return addressing, mtom

    def _assertions(self, subjects: list[Node]) -> Iterator[Node]:
        waiting = [
            Node(element, subject.source)
            for subject in subjects
            for element in subject.element.iterchildren(
                "{*}UsingAddressing", "{*}Policy", "{*}PolicyReference"
            )
        ]
        followed = set()
        while waiting:
            top = waiting.pop()
            for node in (top, *top.descendants()):
                yield node
                target = node.get("URI").rpartition("#")[2]
                if target and target not in followed and target in self._by_id:
                    followed.add(target)
                    waiting.append(self._by_id[target])

    @cached_property
    def _by_id(self) -> dict[str, Node]:
        return {
            attribute_named(policy, "Id", "id", "Name"): policy
            for root in self._roots
            for policy in root.descendants("{*}Policy")
        }


def attribute_named(node: Node, *names: str) -> str:
    """In whichever namespace, since each of these standards has had several."""
    return next((value.strip() for key, value in node.element.items() if local(key) in names), "")
