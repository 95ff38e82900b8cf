"""Shapes that remember how XML writes them."""

from collections.abc import Container
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, TypeAlias

from registry.descriptions.formats.xsd.nodes import XSD, Node
from registry.descriptions.values.shapes import Field, Group, Many, OneOf, Record, Shape, Text

# Fields that stand for no element or attribute.
TEXT = "_text"
TYPE = "_type"
ANY = "_any"
ITEMS = "_items"

FOREIGN = "urn:audition:any"

Member: TypeAlias = Field | Group
Role = Literal["element", "attribute", "text", "type", "wildcard", "items"]


@dataclass(frozen=True, slots=True)
class Wildcard:
    """Admits the listed namespaces, or with `negated` all but those."""

    namespaces: tuple[str, ...] = ()
    negated: bool = True

    @classmethod
    def read(cls, node: Node) -> "Wildcard":
        """From an `any`, or from a reference to `xs:schema`."""
        if node.kind == "element":
            return cls((XSD,), negated=False)
        words, own = node.get("namespace").split() or ["##any"], node.source.namespace
        if words[0] in ("##any", "##other"):
            return cls((own, "") if words[0] == "##other" else ())
        meanings = {"##targetNamespace": own, "##local": ""}
        return cls(tuple(meanings.get(word, word) for word in words), negated=False)

    def admits(self, namespace: str) -> bool:
        return (namespace in self.namespaces) != self.negated

    def choose(self, preferred: str) -> str:
        return next(filter(self.admits, (preferred, FOREIGN, *self.namespaces)), "")


@dataclass(eq=False, kw_only=True)
class XmlField(Field):
    """One that `repeats` has a `Many` of its occurrences as its shape."""

    role: Role = "element"
    tag: str = ""
    type_name: str = ""
    repeats: bool = False
    nillable: bool = False  # unlike `nullable`, also where a nil is more than a generator can write
    default: str | None = None
    wildcard: Wildcard | None = None

    @property
    def each(self) -> Shape:
        return self.shape.item if self.repeats and isinstance(self.shape, Many) else self.shape


@dataclass(eq=False, kw_only=True)
class Gap(Group):
    """Where a wildcard may stand but need not. It holds no field."""

    wildcard: Wildcard


@dataclass(eq=False, kw_only=True)
class XmlRecord(Record):
    type_name: str = ""
    namespace: str = ""

    @cached_property
    def layout(self) -> list[XmlField | Gap]:
        """In the order of the wire."""
        return flattened(self.content)

    @cached_property
    def xml_fields(self) -> list[XmlField]:
        return [each for each in self.layout if isinstance(each, XmlField)]


@dataclass(eq=False, kw_only=True)
class Family(OneOf):
    """A type and those derived from it. All but the `base` have the field `_type`."""

    base: XmlRecord
    abstract: bool

    @cached_property
    def members(self) -> dict[str, XmlRecord]:
        """By qualified name, and by the value of `_type`."""
        records = [each for each in self.alternatives if isinstance(each, XmlRecord)]
        return {key: each for each in (*records, self.base) for key in (each.name, each.type_name)}


@dataclass(eq=False, kw_only=True)
class EncodedArray(Many):
    """An array of SOAP encoding: one element that holds the items, whatever their names."""

    item_type: str
    item_tag: str = "item"
    rank: int = 1


def flattened(group: Group) -> list[XmlField | Gap]:
    found: list[XmlField | Gap] = []
    for member in group.members:
        if isinstance(member, XmlField | Gap):
            found.append(member)
        elif isinstance(member, Group):
            found += flattened(member)
    return found


def unused(name: str, taken: Container[str]) -> str:
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name}_{number}"
    return candidate


def named_apart(members: tuple[Member, ...], taken: set[str]) -> tuple[Member, ...]:
    """A name that comes again becomes `name_2`."""
    result: list[Member] = []
    for member in members:
        if isinstance(member, Group):
            member = replace(member, members=named_apart(member.members, taken))
        else:
            if member.name in taken:
                member = replace(member, name=unused(member.name, taken))
            taken.add(member.name)
        result.append(member)
    return tuple(result)


def xml_record(*members: Member, namespace: str = "") -> XmlRecord:
    content = Group(members=named_apart(members, set()))
    return XmlRecord(read_content=lambda: content, namespace=namespace)


def marked(record: XmlRecord, marker: str) -> XmlRecord:
    field = XmlField(name=TYPE, role="type", shape=Text(format="string", enumeration=(marker,)))
    return replace(
        record, name=marker, read_content=lambda: Group(members=(field, *record.content.members))
    )
