"""What a process declares, and the expressions that reach it. Names are resolved on reading."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from registry.descriptions.files.xml import Element
from registry.descriptions.formats.bpel.xpath import Syntax
from registry.descriptions.formats.wsdl.model import Signature
from registry.descriptions.formats.xsd.model import XmlField
from registry.descriptions.problems import Place
from registry.descriptions.values.shapes import Record, Shape, record_of


@dataclass(eq=False)
class Kind:
    """What one tree of XML holds: an `element`, or else a value of a type under the name `tag`."""

    tag: str
    shape: Shape
    element: str = ""
    type_name: str = ""
    substitutes: tuple[str, ...] = ()


@dataclass(eq=False)
class Form:
    """The type of a variable: a message with its parts, or one nameless part."""

    parts: dict[str, Kind]
    message: str = ""

    @cached_property
    def record(self) -> Record:
        fields = (XmlField(name=n, tag=k.tag, shape=k.shape) for n, k in self.parts.items())
        return record_of(*fields)

    @property
    def key(self) -> str:
        """The name by which aliases and catches know this type."""
        if self.message:
            return f"message {self.message}"
        only = self.parts[""]
        return f"element {only.element}" if only.element else f"type {only.type_name}"


@dataclass(eq=False)
class Variable:
    name: str
    form: Form


@dataclass(eq=False)
class Link:
    name: str


@dataclass(eq=False)
class Exchange:
    name: str


@dataclass(eq=False)
class Expression:
    """In its tree a `reference` holds a `Location` or a `Link`, an `xslt` the name of a style
    sheet, and a `vendor` the name of a function that the standard does not have.

    With an `error` it has no meaning, and evaluating it is a fault.
    """

    text: str
    tree: Syntax
    namespaces: dict[str, str]
    place: Place
    error: str = ""

    @cached_property
    def variables(self) -> set[Variable]:
        found = (each.value for each in self.tree.walk() if each.op == "reference")
        return {each.variable for each in found if isinstance(each, Location)}


@dataclass(eq=False)
class Location:
    """Without a `part`, a whole message."""

    variable: Variable
    part: str | None
    query: Expression | None = None

    @property
    def kind(self) -> Kind:
        return self.variable.form.parts[self.part or ""]

    def __str__(self) -> str:
        return f"${self.variable.name}" + (f".{self.part}" if self.part else "")


class Alias(NamedTuple):
    part: str
    query: Expression | None


@dataclass(eq=False)
class Property:
    """`aliases` are by the key of a form."""

    name: str
    shape: Shape
    aliases: dict[str, Alias] = field(default_factory=dict)


@dataclass(eq=False)
class CorrelationSet:
    name: str
    properties: list[Property]


@dataclass(eq=False)
class PortOperation:
    """`faults` are by qualified name."""

    name: str
    input: Form
    output: Form | None
    faults: dict[str, Form]
    signature: Signature
    place: Place


@dataclass(eq=False)
class PortType:
    name: str
    operations: dict[str, PortOperation]
    file: str


@dataclass(eq=False)
class PartnerLink:
    name: str
    mine: PortType | None
    partner: PortType | None
    is_initialised: bool = True


class Endpoint(NamedTuple):
    link: PartnerLink
    is_mine: bool = False


@dataclass(eq=False)
class Literal:
    value: Element | str


@dataclass(eq=False)
class Copy:
    source: Location | Expression | Literal | Endpoint
    target: Location | Endpoint
    keeps_name: bool = False
    ignores_missing: bool = False


Declaration = Variable | Link | Exchange | CorrelationSet | PartnerLink
