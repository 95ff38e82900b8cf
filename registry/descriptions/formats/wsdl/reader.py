"""Reads WSDL 1.1 files into one interface. Messages and schemas are read when they are used."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath

from registry.descriptions.files.bundle import Bundle
from registry.descriptions.files.xml import namespace_of, tag_of
from registry.descriptions.formats.wsdl.definitions import Definitions
from registry.descriptions.formats.wsdl.lint import lint
from registry.descriptions.formats.wsdl.model import (
    Declaration,
    Signature,
    WsdlBinding,
    WsdlInterface,
    WsdlOperation,
)
from registry.descriptions.formats.wsdl.policies import Policies
from registry.descriptions.formats.wsdl.signatures import VERSIONS, SignatureReader, soap_attribute
from registry.descriptions.formats.xsd.model import unused
from registry.descriptions.formats.xsd.nodes import ANY_TYPE, Node
from registry.descriptions.formats.xsd.types import Types
from registry.descriptions.formats.xsd.validator import Validator
from registry.descriptions.model.interface import Interface, Operation
from registry.descriptions.problems import Problem


def read_wsdl(bundle: Bundle, names: list[str]) -> Interface:
    """`names` are the given WSDL files. A defect in them costs only the operations that it hits."""
    definitions = Definitions(bundle, names)
    reader = _Reader(definitions)
    operations = reader.operations()
    root = definitions.roots[0]
    services = list(definitions.named["service"].values())
    return WsdlInterface(
        kind="wsdl",
        name=root.name or (services and services[0].name) or PurePosixPath(root.source.file).stem,
        file=root.source.file,
        documentation=next(filter(None, (each.documentation for each in (root, *services))), ""),
        operations=operations,
        warnings=definitions.warnings,
        bindings=reader.bindings,
        validator=Validator(reader.types.references, reader.part_types()),
        find_problems=partial(lint, definitions),
    )


@dataclass
class _Bound:
    """A binding's default style, and its operations by name."""

    style: str
    operations: dict[str, list[Node]] | None


class _Reader:
    def __init__(self, definitions: Definitions) -> None:
        self.definitions = definitions
        self.types = Types(definitions.schemas)
        self.bindings: list[WsdlBinding] = []
        self._bound: dict[WsdlBinding, _Bound] = {}
        self._by_port_type: dict[Node, list[WsdlBinding]] = defaultdict(list)
        self._not_soap: set[Node] = set()
        self._read_bindings()

    def operations(self) -> dict[str, Operation]:
        found = []
        for port_type in self.definitions.named["portType"].values():
            if port_type in self._not_soap and port_type not in self._by_port_type:
                message = f"port type '{port_type.name}' is not bound to SOAP, so it is left out."
                self.definitions.warnings.append(port_type.problem(message, "R2401"))
                continue
            found += [self._operation(port_type, each) for each in _by_name(port_type).values()]
        counts = Counter(each.name for each in found)
        operations: dict[str, Operation] = {}
        for each in found:
            if counts[each.name] > 1:
                each.name = unused(f"{each.group}.{each.name}", operations)
            operations[each.name] = each
        return operations

    def part_types(self) -> Iterator[str]:
        yield ANY_TYPE
        for message in self.definitions.named["message"].values():
            parts = message.descendants("{*}part")
            yield from filter(None, (part.reference("type") for part in parts))

    def _read_bindings(self) -> None:
        ports = self._ports()
        policies = Policies(self.definitions.roots)
        nodes = self.definitions.named["binding"].values()
        for node in sorted(nodes, key=lambda each: each not in ports):
            port_type = self.definitions.find("portType", node, "type")
            protocol = next(node.element.iterchildren("{*}binding"), None)
            version = None if protocol is None else VERSIONS.get(namespace_of(tag_of(protocol)))
            if isinstance(port_type, Problem):
                self.definitions.warnings.append(port_type)
            elif protocol is None:
                message = f"binding '{node.name}' names no protocol, so it is not used."
                self.definitions.warnings.append(node.problem(message, "R2401"))
            elif version is None:
                self._not_soap.add(port_type)
            else:
                own = ports.get(node, [])
                addresses = {each.name: soap_attribute(each, "address", "location") for each in own}
                binding = WsdlBinding(
                    name=node.name,
                    port_type=_declaration(port_type),
                    declared=_declaration(node),
                    service=_service_of(own[0]) if own else None,
                    version=version,
                    ports=addresses,
                )
                binding.addressing, binding.mtom = policies.demands([node, *own])
                style = soap_attribute(node, "binding", "style")
                self._add(binding, port_type, _Bound(style, _by_name(node)))
        if not self.bindings:
            self._assume_bindings()

    def _assume_bindings(self) -> None:
        for port_type in self.definitions.named["portType"].values():
            if port_type not in self._not_soap:
                message = (
                    f"port type '{port_type.name}' has no binding; literal SOAP 1.1 is assumed."
                )
                self.definitions.warnings.append(port_type.problem(message))
                binding = WsdlBinding(name=port_type.name, port_type=_declaration(port_type))
                self._add(binding, port_type, _Bound("document", None))

    def _add(self, binding: WsdlBinding, port_type: Node, bound: _Bound) -> None:
        self.bindings.append(binding)
        self._bound[binding] = bound
        self._by_port_type[port_type].append(binding)

    def _ports(self) -> dict[Node, list[Node]]:
        ports = defaultdict(list)
        for service in self.definitions.named["service"].values():
            for port in service.children("port"):
                binding = self.definitions.find("binding", port, "binding")
                if isinstance(binding, Problem):
                    self.definitions.warnings.append(binding)
                else:
                    ports[binding].append(port)
        return dict(ports)

    def _operation(self, port_type: Node, overloads: list[Node]) -> WsdlOperation:
        first = overloads[0]
        name = first.name
        callable_ = [each for each in overloads if _starts_with_input(each)]
        bindings = [
            binding
            for binding in self._by_port_type.get(port_type, ())
            if (names := self._bound[binding].operations) is None or name in names
        ]
        unbound = None
        if not callable_:
            message = f"'{first.name}' starts with a message from the service, so none can call it."
            unbound = first.problem(message, "R2303")
        elif not bindings:
            unbound = first.problem(f"no SOAP binding has '{first.name}' of '{port_type.name}'.")
        faults = (fault.name for each in overloads for fault in each.children("fault"))
        return WsdlOperation(
            name=name,
            declared_name=name,
            group=port_type.name,
            place=first.place,
            documentation=first.documentation,
            faults=tuple(dict.fromkeys(faults)),
            bindings=[] if unbound else bindings,
            read_signatures=partial(self._signatures, callable_),
            unbound=unbound,
        )

    def _signatures(self, overloads: list[Node], binding: WsdlBinding) -> list[Signature]:
        bound = self._bound[binding]
        candidates = bound.operations[overloads[0].name] if bound.operations else []
        signatures: dict[str, Signature] = {}
        for position, declared in enumerate(overloads):
            namesakes = [each for each in candidates if _input_name(each) == _input_name(declared)]
            matches = namesakes if len(namesakes) == 1 else candidates[position:] or candidates
            node = next(iter(matches), None)
            reader = SignatureReader(
                self.definitions, self.types, binding, declared, node, bound.style
            )
            signature = reader.read()
            signature.name = unused(signature.name, signatures)
            signatures[signature.name] = signature
        return list(signatures.values())


def _by_name(parent: Node) -> dict[str, list[Node]]:
    found = defaultdict(list)
    for operation in parent.children("operation"):
        found[operation.name].append(operation)
    return dict(found)


def _starts_with_input(operation: Node) -> bool:
    first = operation.child("input", "output")
    return first is not None and first.kind == "input"


def _input_name(operation: Node) -> str:
    request = operation.child("input")
    return request.name if request else ""


def _declaration(node: Node) -> Declaration:
    return Declaration(node.name, node.source.namespace, node.source.file)


def _service_of(port: Node) -> Declaration:
    return _declaration(Node(next(port.element.iterancestors()), port.source))
