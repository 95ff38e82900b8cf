"""What the WSDL files and schemas of a process define."""

from collections.abc import Iterator
from functools import cached_property
from typing import NoReturn

from registry.descriptions.files.bundle import Bundle
from registry.descriptions.files.xml import local, namespace_of, qualified, tag_of
from registry.descriptions.formats.bpel.data import Form, Kind, PortOperation, PortType
from registry.descriptions.formats.wsdl.definitions import Definitions
from registry.descriptions.formats.wsdl.messages import Part
from registry.descriptions.formats.wsdl.model import (
    Declaration,
    WsdlBinding,
    WsdlInterface,
    WsdlOperation,
)
from registry.descriptions.formats.wsdl.signatures import VERSIONS, SignatureReader, soap_attribute
from registry.descriptions.formats.xsd.model import XmlField
from registry.descriptions.formats.xsd.nodes import ANY_TYPE, Node
from registry.descriptions.formats.xsd.types import Types
from registry.descriptions.formats.xsd.validator import Validator
from registry.descriptions.problems import Problem, SpecificationError, did_you_mean
from registry.descriptions.values.shapes import Group


def refuse(node: Node, message: str) -> NoReturn:
    raise SpecificationError(node.problem(message))


class Catalogue:
    def __init__(self, bundle: Bundle, files: list[str]) -> None:
        self.bundle = bundle
        self.definitions = Definitions(bundle, files)
        self.types = Types(self.definitions.schemas)
        self._type_names = {ANY_TYPE: None}
        self._forms: dict[Node, Form] = {}
        self._port_types: dict[Node, PortType] = {}

    @cached_property
    def validator(self) -> Validator:
        """For use once the whole process is read, since it must know every variable's type."""
        return Validator(self.types.references, list(self._type_names))

    def extensions(self, kind: str) -> Iterator[Node]:
        """BPEL's additions to WSDL, whose namespace differs with each version and draft."""
        for root in self.definitions.roots:
            yield from root.descendants(f"{{*}}{kind}")

    def extension(self, kind: str, user: Node, text: str) -> Node:
        name, known = user.resolve(text), list(self.extensions(kind))
        alike = [each for each in known if each.name == local(name).rpartition(":")[2]]
        exact = [each for each in alike if each.source.namespace == namespace_of(name)]
        if not alike:
            hint = did_you_mean(local(name), (each.name for each in known))
            hint = hint or " Add the WSDL file that defines it."
            refuse(user, f"no {kind} '{text}' is defined.{hint}")
        return (exact or alike)[0]

    def kind(self, name: str, element: str, type_name: str) -> Kind:
        if not element:
            self._type_names[type_name] = None
            return Kind(name, self.types.family(type_name), type_name=type_name)
        member = self.types.global_element(element)
        members = list(member) if isinstance(member, Group) else [member]
        tags = [each.tag for each in members if isinstance(each, XmlField)]
        return Kind(tags[0], members[0].shape, element, substitutes=tuple(tags))

    def message(self, user: Node, attribute: str) -> Form:
        node = self._find("message", user, attribute)
        if node not in self._forms:
            parts = [Part.read(each) for each in node.children("part")]
            self.definitions.warnings += filter(None, (each.defect(self.types) for each in parts))
            kinds = {p.name: self.kind(p.name, p.element, p.type_name) for p in parts}
            self._forms[node] = Form(kinds, qualified(node.source.namespace, node.name))
        return self._forms[node]

    def role(self, link: Node, attribute: str) -> PortType | None:
        if not (name := link.get(attribute)):
            return None
        link_type = self.extension("partnerLinkType", link, link.get("partnerLinkType"))
        roles = {each.name: each for each in link_type.children("role")}
        if name not in roles:
            refuse(link, f"'{link_type.name}' has no role '{name}'.{did_you_mean(name, roles)}")
        inner = roles[name].child("portType")
        user, key = (inner, "name") if inner else (roles[name], "portType")
        return self._port_type(self._find("portType", user, key))

    def interface(self, port_type: PortType) -> WsdlInterface:
        """One port type alone, as the mock and the protocols know it."""
        operations = port_type.operations
        return WsdlInterface(
            kind="wsdl",
            name=local(port_type.name),
            file=port_type.file,
            operations={name: _described(port_type, each) for name, each in operations.items()},
            bindings=[each.signature.binding for each in operations.values()][:1],
            validator=self.validator,
            find_problems=lambda _: [],
        )

    def _find(self, sort: str, user: Node, attribute: str) -> Node:
        found = self.definitions.find(sort, user, attribute)
        if isinstance(found, Problem):
            raise SpecificationError(found)
        return found

    def _port_type(self, node: Node) -> PortType:
        if node not in self._port_types:
            bound, binding = self._binding(node)
            callable_ = [each for each in node.children("operation") if each.child("input")]
            operations = {each.name: self._operation(each, bound, binding) for each in callable_}
            name = qualified(node.source.namespace, node.name)
            self._port_types[node] = PortType(name, operations, node.source.file)
        return self._port_types[node]

    def _binding(self, port_type: Node) -> tuple[Node | None, WsdlBinding]:
        declared = Declaration(port_type.name, port_type.source.namespace, port_type.source.file)
        for node in self.definitions.named["binding"].values():
            tags = (tag_of(each) for each in node.element.iterchildren("{*}binding"))
            version = VERSIONS.get(namespace_of(next(tags, "")))
            if version and self.definitions.find("portType", node, "type") == port_type:
                return node, WsdlBinding(name=node.name, version=version, port_type=declared)
        return None, WsdlBinding(name=port_type.name, port_type=declared)

    def _operation(self, node: Node, bound: Node | None, binding: WsdlBinding) -> PortOperation:
        namesakes = [
            e for e in (bound.children("operation") if bound else ()) if e.name == node.name
        ]
        style = soap_attribute(bound, "binding", "style")
        own = namesakes[0] if namesakes else None
        reader = SignatureReader(self.definitions, self.types, binding, node, own, style)
        forms = {e.kind: self.message(e, "message") for e in node.children("input", "output")}
        faults = {
            qualified(node.source.namespace, each.name): self.message(each, "message")
            for each in node.children("fault")
        }
        output = forms.get("output")
        return PortOperation(node.name, forms["input"], output, faults, reader.read(), node.place)


def _described(port_type: PortType, operation: PortOperation) -> WsdlOperation:
    return WsdlOperation(
        name=operation.name,
        declared_name=operation.name,
        group=local(port_type.name),
        place=operation.place,
        faults=tuple(map(local, operation.faults)),
        bindings=[operation.signature.binding],
        read_signatures=lambda _: [operation.signature],
    )
