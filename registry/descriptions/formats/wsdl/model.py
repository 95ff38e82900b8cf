"""The operations of a WSDL, with what each SOAP binding makes of them."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, Literal

from registry.descriptions.formats.wsdl.messages import Message, Part
from registry.descriptions.formats.xsd.model import XmlRecord, xml_record
from registry.descriptions.formats.xsd.validator import Validator
from registry.descriptions.model.interface import Interface, Operation
from registry.descriptions.problems import Problem
from registry.descriptions.values.shapes import Field, Group, OneOf, Record, Shape, record_of

SoapVersion = Literal["1.1", "1.2"]


def path_of(address: str) -> str:
    """By which an endpoint is matched to a port, whatever its host."""
    return address.partition("://")[2].partition("/")[2].rstrip("/")


@dataclass(frozen=True)
class Declaration:
    """Where a port type, a binding or a service is declared."""

    name: str
    namespace: str
    file: str


@dataclass(eq=False, kw_only=True)
class WsdlBinding:
    """`ports` holds the address of each port that offers it."""

    name: str
    port_type: Declaration
    declared: Declaration | None = None  # none where the binding is only assumed
    service: Declaration | None = None  # that of its first port
    version: SoapVersion = "1.1"
    ports: dict[str, str] = field(default_factory=dict)
    addressing: str = ""  # the namespace of WS-Addressing, if the binding asks for it
    mtom: bool = False

    @property
    def paths(self) -> dict[str, str]:
        return {name: path_of(address) for name, address in self.ports.items()}

    def facts(self) -> dict[str, Any]:
        declarations = {key: getattr(self, key) for key in ("port_type", "declared", "service")}
        facts = {key: each and asdict(each) for key, each in declarations.items()}
        return facts | {"name": self.name, "version": self.version, "ports": self.paths}


@dataclass(eq=False, kw_only=True)
class Signature:
    """One overload of an operation in one binding. A one-way operation has no `output`."""

    name: str
    binding: WsdlBinding
    input: Message
    output: Message | None
    faults: dict[str, list[Part]]
    soap_action: str
    addressing: str
    addressing_action: str
    flaw: Problem | None

    @property
    def defect(self) -> Problem | None:
        return self.flaw or self.input.defect or (self.output.defect if self.output else None)

    @cached_property
    def details(self) -> dict[str, XmlRecord]:
        """What each fault carries, by its name."""
        types = self.input.types
        return {
            name: xml_record(*(part.member(types) for part in parts if not part.defect(types)))
            for name, parts in self.faults.items()
        }


@dataclass(eq=False, kw_only=True)
class WsdlOperation(Operation):
    """The first of its `bindings` gives the shapes. With none, `unbound` says why."""

    bindings: list[WsdlBinding]
    read_signatures: Callable[[WsdlBinding], list[Signature]]
    unbound: Problem | None = None

    @cached_property
    def signatures(self) -> list[Signature]:
        """More than one if the operation is overloaded. A defective overload costs only itself."""
        declared = self.read_signatures(self.bindings[0]) if self.bindings else []
        return [each for each in declared if not each.defect] or declared[:1]

    @cached_property
    def request(self) -> Record:
        if len(self.signatures) == 1:
            return self.signatures[0].input.record
        overloads = tuple(
            Field(name=each.name, shape=each.input.record) for each in self.signatures
        )
        return record_of(Group(kind="choice", members=overloads)) if overloads else record_of()

    @cached_property
    def response(self) -> Shape | None:
        records = tuple(each.output.record for each in self.signatures if each.output)
        if len(records) > 1:
            return OneOf(read_alternatives=lambda: records)
        return records[0] if records else None

    @property
    def defect(self) -> Problem | None:
        return self.signatures[0].defect if self.signatures else self.unbound


@dataclass(eq=False, kw_only=True)
class WsdlInterface(Interface):
    bindings: list[WsdlBinding]
    validator: Validator
    find_problems: Callable[["WsdlInterface"], list[Problem]]

    def lint(self) -> list[Problem]:
        found = self.find_problems(self)
        return list(dict.fromkeys([*self.warnings, *found]))
