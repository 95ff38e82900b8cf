"""Vendors' activities and assign operations, which often stand without the standard's wrapper."""

from registry.descriptions.files.xml import local, namespace_of, tag_of
from registry.descriptions.formats.xsd.nodes import Node

WRAPPERS = ("extensionActivity", "extensionAssignOperation")
# Oracle's. Any other foreign element among activities is taken for an editor's note.
ACTIVITIES = ("exec", "flowN", "checkpoint", "dehydrate", "validate", "signal", "receiveSignal")
CONTAINERS = (
    *("process", "sequence", "flow", "scope", "if", "elseif", "else", "case", "otherwise"),
    *("while", "repeatUntil", "onMessage", "onAlarm", "catch", "catchAll"),
    *("compensationHandler", "terminationHandler"),
)
ENDS = ("{*}from", "{*}to", "{*}target")


def is_foreign(node: Node, parent: Node) -> bool:
    return namespace_of(tag_of(node.element)) != namespace_of(tag_of(parent.element))


def does_work(node: Node, parent: Node) -> bool:
    """Whether a foreign element does something in its turn, and is no mere note."""
    if parent.kind == "assign":
        return any(True for _ in node.element.iterchildren(*ENDS))
    return node.kind in ACTIVITIES and parent.kind in CONTAINERS


def steps_in(parent: Node, *kinds: str) -> list[Node]:
    """BPEL's own children of these kinds, and among them those by which a vendor does work."""
    children = (Node(each, parent.source) for each in parent.element)
    return [
        each
        for each in children
        if (does_work(each, parent) if is_foreign(each, parent) else each.kind in kinds)
    ]


def unwrapped(node: Node) -> Node:
    is_wrapper = node.kind in WRAPPERS and len(node.element)
    return Node(node.element[0], node.source) if is_wrapper else node


def name_of(node: Node) -> str:
    element = unwrapped(node).element
    return f"<{':'.join(filter(None, (element.prefix, local(tag_of(element)))))}>"
