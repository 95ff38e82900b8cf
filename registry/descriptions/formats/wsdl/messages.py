"""A message as a SOAP binding lays it out: what goes in the body, the header and attachments."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from registry.descriptions.files.xml import namespace_of
from registry.descriptions.formats.xsd.builtins import BUILT_IN
from registry.descriptions.formats.xsd.model import (
    Family,
    Member,
    XmlField,
    XmlRecord,
    unused,
    xml_record,
)
from registry.descriptions.formats.xsd.nodes import ANY_TYPE, Node
from registry.descriptions.formats.xsd.types import Types
from registry.descriptions.problems import Problem
from registry.descriptions.values.shapes import Field, Group, Record


@dataclass(frozen=True)
class Part:
    """Has an `element` or else a `type_name`."""

    node: Node
    name: str
    element: str
    type_name: str

    @classmethod
    def read(cls, node: Node) -> "Part":
        element = node.reference("element")
        return cls(node, node.name, element, "" if element else node.reference("type") or ANY_TYPE)

    def defect(self, types: Types) -> Problem | None:
        key = ("element", self.element) if self.element else ("type", self.type_name)
        return types.references.defect(self.node, key)

    def member(self, types: Types) -> Member:
        if self.element:
            return types.global_element(self.element)
        shape = types.family(self.type_name)
        return XmlField(name=self.name, tag=self.name, shape=shape, type_name=self.type_name)


@dataclass(eq=False, kw_only=True)
class Message:
    """`wrapper` is the element around the parts in rpc style, and empty in document style."""

    types: Types
    name: str = ""
    wrapper: str = ""
    names_namespace: bool = False  # the binding says which namespace the wrapper is in
    encoded: bool = False
    parts: list[Part] = field(default_factory=list)
    declared_headers: list[Part] = field(default_factory=list)
    attachments: dict[str, str] = field(default_factory=dict)  # media types, by part

    @cached_property
    def defect(self) -> Problem | None:
        return next(filter(None, (part.defect(self.types) for part in self.parts)), None)

    @cached_property
    def headers(self) -> list[Part]:
        """A defective header is left out, which lint reports."""
        return [part for part in self.declared_headers if not part.defect(self.types)]

    @property
    def holder(self) -> str:
        """The element whose content the fields are. Empty when that is the Body itself."""
        return self._body[0]

    @property
    def body(self) -> XmlRecord:
        return self._body[1]

    @cached_property
    def header(self) -> XmlRecord:
        return xml_record(*(part.member(self.types) for part in self.headers))

    @cached_property
    def header_field(self) -> str:
        return unused("header", self.body.fields) if self.headers else ""

    @cached_property
    def record(self) -> Record:
        """Every field of the message."""
        binary = BUILT_IN["base64Binary"]
        extras = [Field(name=name, shape=binary) for name in self.attachments]
        if self.headers:
            extras.append(Field(name=self.header_field, shape=self.header))
        if not extras:
            return self.body
        content = Group(members=(*self.body.content.members, *extras))
        return Record(name=self.body.name, open=self.body.open, read_content=lambda: content)

    @cached_property
    def _body(self) -> tuple[str, XmlRecord]:
        members = [part.member(self.types) for part in self.parts]
        if self.wrapper:
            named = (
                replace(member, name=part.name) if isinstance(member, Field) else member
                for part, member in zip(self.parts, members, strict=True)
            )
            return self.wrapper, xml_record(*named)
        if len(members) == 1 and isinstance(only := members[0], XmlField):
            shape = only.shape
            if isinstance(shape, Family) and not shape.abstract:
                shape = shape.base
            if isinstance(shape, XmlRecord):
                return only.tag, shape
        namespace = namespace_of(self.parts[0].element) if self.parts else ""
        return "", xml_record(*members, namespace=namespace)
