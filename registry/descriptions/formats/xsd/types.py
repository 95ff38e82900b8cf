"""Reads the shape of each type and element from the schemas, when it is first needed."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from registry.descriptions.files.xml import local, namespace_of, qualified
from registry.descriptions.formats.xsd.arrays import ARRAYS, is_array, read_array
from registry.descriptions.formats.xsd.builtins import BUILT_IN, built_in
from registry.descriptions.formats.xsd.facets import as_word, restricted, with_fixed
from registry.descriptions.formats.xsd.identity import constrained
from registry.descriptions.formats.xsd.lineage import Lineage, blocked_by, derivation_of
from registry.descriptions.formats.xsd.model import (
    ANY,
    TEXT,
    EncodedArray,
    Family,
    Gap,
    Member,
    Wildcard,
    XmlField,
    XmlRecord,
    marked,
    named_apart,
    unused,
)
from registry.descriptions.formats.xsd.nodes import ANY_TYPE, ENCODINGS, XSD, Node
from registry.descriptions.formats.xsd.references import References
from registry.descriptions.formats.xsd.repeats import occurring, spliced
from registry.descriptions.formats.xsd.schemas import Schemas
from registry.descriptions.values.shapes import Anything, Group, Many, OneOf, Shape

T = TypeVar("T")
PARTICLES = ("element", "sequence", "choice", "all", "group", "any")
MAX_NESTING = 60
ANYTHING, STRING = BUILT_IN["anyType"], BUILT_IN["string"]


@dataclass(frozen=True)
class Makeup:
    """What a complex type has, with what it inherits. `particles` are still unread."""

    particles: tuple[Node, ...] = ()
    attributes: tuple[XmlField, ...] = ()
    text: Shape | None = None
    mixed: bool = False


class Types:
    """What is dangling or defined in terms of itself reads as anything; lint reports it."""

    def __init__(self, schemas: Schemas) -> None:
        self.schemas = schemas
        self.references = References(schemas)
        self._lineage = Lineage(schemas)
        self._shapes: dict[Node, Shape] = {}
        self._makeups: dict[Node, Makeup] = {}
        self._families: dict[tuple[str, frozenset[str]], Shape] = {}
        self._open: set[tuple[Node, object]] = set()

    def named(self, name: str) -> Shape:
        if shape := built_in(name):
            return shape
        if name in ARRAYS:
            return EncodedArray(item=ANYTHING, item_type=ANY_TYPE)
        node = self.schemas.find("type", name)
        return self._shape(node) if node else ANYTHING

    def family(self, name: str, blocked: frozenset[str] = frozenset()) -> Shape:
        """The type, with those that `xsi:type` may put in its place."""
        if (name, blocked) not in self._families:
            shape = self.named(name)
            if isinstance(shape, XmlRecord):
                node = self.schemas.components["type", name]
                derived = self._lineage.derived_types(name, blocked | blocked_by(node))
                if derived or node.says("abstract"):
                    shape = self._family(node, shape, derived)
            self._families[name, blocked] = shape
        return self._families[name, blocked]

    def global_element(self, name: str) -> Member:
        """The element, or a choice between the members of its substitution group."""
        head = self.schemas.find("element", name)
        if head is None:
            return XmlField(name=local(name), tag=name, shape=ANYTHING)
        nodes = [] if head.says("abstract") else [head]
        for each in self._lineage.substitutes(name, head):
            if not self.references.defect(head, ("element", each)):
                nodes.append(self.schemas.components["element", each])
        if not nodes:
            return XmlField(name=local(name), tag=name, shape=OneOf(read_alternatives=tuple))
        fields = tuple(map(self._element, nodes))
        return fields[0] if len(fields) == 1 else Group(kind="choice", members=fields)

    def _once(self, read: Callable[[Node], T], node: Node, otherwise: T) -> T:
        if (node, read) in self._open or len(self._open) > MAX_NESTING:
            return otherwise
        self._open.add((node, read))
        try:
            return read(node)
        finally:
            self._open.remove((node, read))

    def _shape(self, node: Node) -> Shape:
        if node not in self._shapes:
            read = self._simple if node.kind == "simpleType" else self._complex
            self._shapes[node] = self._once(read, node, ANYTHING)
        return self._shapes[node]

    def _given(self, node: Node, attribute: str) -> Shape:
        """The simple type that a node holds, or names in an attribute."""
        inline = node.child("simpleType")
        shape = self._shape(inline) if inline else self.named(node.reference(attribute))
        return STRING if isinstance(shape, Anything | XmlRecord | EncodedArray) else shape

    def _simple(self, node: Node) -> Shape:
        if restriction := node.child("restriction"):
            shape = restricted(self._given(restriction, "base"), restriction)
            shape.name = node.name or shape.name
            return shape
        if listed := node.child("list"):
            return Many(name=node.name, item=as_word(self._given(listed, "itemType")))
        if union := node.child("union"):
            named = [self.named(union.resolve(each)) for each in union.get("memberTypes").split()]
            members = (*named, *map(self._shape, union.children("simpleType")))
            return OneOf(name=node.name, read_alternatives=lambda: members)
        return STRING

    def _complex(self, node: Node) -> Shape:
        if is_array(node):
            return read_array(node, self.family)
        makeup = self._makeup(node)
        if makeup.text and not makeup.attributes and not node.says("abstract"):
            return makeup.text
        return XmlRecord(
            name=node.name,
            type_name=node.name and qualified(node.source.namespace, node.name),
            namespace=node.source.namespace,
            open=any(map(_has_wildcard, makeup.particles)),
            read_content=lambda: self._content(makeup),
        )

    def _makeup(self, node: Node) -> Makeup:
        if node not in self._makeups:
            self._makeups[node] = self._once(self._read_makeup, node, Makeup())
        return self._makeups[node]

    def _read_makeup(self, node: Node) -> Makeup:
        content = node.child("complexContent", "simpleContent") or node
        derivation = derivation_of(node)
        own = derivation or content
        base = self._inherited(derivation.reference("base")) if derivation else Makeup()
        attributes = {each.tag: each for each in base.attributes} | self._attributes(own)
        particles, text = tuple(own.children(*PARTICLES)), base.text
        mixed = node.says("mixed") or content.says("mixed")
        if own.kind == "extension":
            particles, mixed = base.particles + particles, mixed or base.mixed
        elif content.kind == "simpleContent":
            text = restricted(
                self._given(own, "") if own.child("simpleType") else text or STRING, own
            )
        return Makeup(particles, tuple(filter(None, attributes.values())), text, mixed)

    def _inherited(self, name: str) -> Makeup:
        base = None if built_in(name) else self.schemas.find("type", name)
        if base and base.kind == "complexType":
            return self._makeup(base)
        shape = self.named(name)
        return Makeup() if isinstance(shape, Anything) else Makeup(text=shape)

    def _attributes(self, holder: Node) -> dict[str, XmlField | None]:
        """By tag; None for one that is prohibited."""
        found: dict[str, XmlField | None] = {}
        for use in holder.children("attribute", "attributeGroup"):
            if (
                namespace_of(reference := use.reference("ref")) in ENCODINGS
            ):  # `id`, `href` and the like
                continue
            node = self.schemas.find(use.kind, reference) if reference else use
            if node and use.kind == "attributeGroup":
                found |= self._once(self._attributes, node, found)
            elif node:
                field = XmlField(
                    name=node.name,
                    role="attribute",
                    tag=node.tag,
                    shape=with_fixed(with_fixed(self._given(node, "type"), node), use),
                    required=use.get("use") == "required",
                    documentation=node.documentation,
                )
                found[node.tag] = None if use.get("use") == "prohibited" else field
        return found

    def _content(self, makeup: Makeup) -> Group:
        members: list[Member] = []
        if makeup.text or makeup.mixed:
            shape = makeup.text or STRING
            members.append(
                XmlField(name=TEXT, role="text", shape=shape, required=bool(makeup.text))
            )
        members += filter(None, map(self._particle, makeup.particles))
        return Group(members=named_apart((*spliced(members), *makeup.attributes), set()))

    def _particle(self, node: Node) -> Member | None:
        low, high = node.occurs
        if high == 0:
            return None
        member: Member | None
        reference = node.reference("ref")
        if node.kind == "any" or namespace_of(reference) == XSD:
            wildcard = Wildcard.read(node)
            if not low:
                return Gap(wildcard=wildcard)
            is_strict = node.kind == "any" and node.get("processContents") in ("", "strict")
            filler = self._filler(wildcard) if is_strict else None
            member = replace(
                filler or XmlField(name=ANY, shape=STRING),
                name=ANY,
                role="wildcard",
                wildcard=wildcard,
            )
        elif node.kind == "element":
            member = self.global_element(reference) if reference else self._element(node)
        elif node.kind == "group":
            definition = self.schemas.find("group", reference)
            member = self._once(self._group, definition, None) if definition else None
        else:
            member = self._group(node)
        return member and occurring(member, low, high)

    def _filler(self, wildcard: Wildcard) -> XmlField | None:
        """The element that a generator gives a strict wildcard, which takes only declared ones."""
        for node, as_nil in self._lineage.fillers:
            is_admitted = wildcard.admits(node.source.namespace)
            if is_admitted and not self.references.defect(node, ("element", node.tag)):
                field = self._element(node)
                return replace(field, shape=Anything(enumeration=(None,))) if as_nil else field
        return None

    def _group(self, node: Node) -> Member | None:
        read = [self._particle(each) for each in node.children(*PARTICLES)]
        members = [each for each in read if each is not None]
        if node.kind != "choice":
            members = spliced(members)
        elif filled := [each for each in members if not isinstance(each, Group) or any(each)]:
            return Group(kind="choice", members=tuple(filled), required=len(filled) == len(read))
        return members[0] if len(members) == 1 else Group(members=tuple(members))

    def _element(self, node: Node) -> XmlField:
        typed = node
        for _ in range(MAX_NESTING):  # a substitute without a type has that of its head
            inline = typed.child("complexType", "simpleType")
            if inline or typed.get("type"):
                break
            if not (head := self.schemas.find("element", typed.reference("substitutionGroup"))):
                break
            typed = head
        type_name = typed.reference("type")
        shape = self._shape(inline) if inline else self.family(type_name, blocked_by(node))
        fixed, nillable = node.element.get("fixed"), node.says("nillable")
        return XmlField(
            name=node.name,
            tag=node.tag,
            type_name=type_name,
            shape=constrained(with_fixed(shape, node), node),
            nillable=nillable,
            nullable=nillable and fixed is None and self._may_be_bare(inline, type_name),
            default=node.element.get("default", fixed),
            documentation=node.documentation,
        )

    def _may_be_bare(self, inline: Node | None, type_name: str) -> bool:
        """A nil still needs its required attributes and a concrete type, which `None` lacks."""
        node = inline or self.schemas.components.get(("type", type_name))
        if node is None or node.kind == "simpleType":
            return True
        attributes = self._makeup(node).attributes
        return not node.says("abstract") and not any(each.required for each in attributes)

    def _family(self, node: Node, base: XmlRecord, derived: list[str]) -> Family:
        def read() -> tuple[Shape, ...]:
            records, taken = [] if node.says("abstract") else [base], {base.name}
            for name in derived:
                shape = self.named(name)
                if isinstance(shape, XmlRecord) and not self.references.defect(
                    node, ("type", name)
                ):
                    records.append(marked(shape, unused(shape.name, taken)))
                    taken.add(records[-1].name)
            return tuple(records)

        abstract = node.says("abstract")
        return Family(name=base.name, base=base, abstract=abstract, read_alternatives=read)


def _has_wildcard(particle: Node) -> bool:
    if particle.kind == "element":
        return namespace_of(particle.reference("ref")) == XSD
    return particle.kind == "any" or any(map(_has_wildcard, particle.children(*PARTICLES)))
