"""An application: a task precedence graph whose components are protocols with clocks."""

from dataclasses import dataclass, field
from typing import NamedTuple

from registry.descriptions.expressions.nodes import Node
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.model.protocol import Protocol
from registry.descriptions.problems import Place
from registry.descriptions.specification import Specification
from registry.descriptions.values.shapes import Fields


class Bound(NamedTuple):
    """Reads as `c < 10`."""

    clock: str
    sign: str
    seconds: float

    @property
    def is_upper(self) -> bool:
        return self.sign.startswith("<")

    def __str__(self) -> str:
        return f"{self.clock} {self.sign} {self.seconds:g}"


@dataclass(eq=False, kw_only=True)
class Link:
    """An edge of the graph. Its expressions also see the variables of the component it leaves."""

    place: Place
    source: str
    target: str
    action: str
    when: tuple[Bound, ...] = ()
    reset: tuple[str, ...] = ()
    expect: tuple[Node, ...] = ()
    set: dict[str, Node] = field(default_factory=dict)


@dataclass(eq=False, kw_only=True)
class Component:
    """What a service must do to fill a node."""

    name: str
    specification: Specification
    bundle: Bundle

    @property
    def protocol(self) -> Protocol:
        return self.specification.protocols[0]


@dataclass(eq=False, kw_only=True)
class Application:
    """A node that is no component is the application's own. `loops` bounds each path."""

    place: Place
    name: str
    start: str
    components: dict[str, Component]
    links: tuple[Link, ...]
    clocks: tuple[str, ...] = ()
    variables: Fields = field(default_factory=dict)
    loops: int = 1
    description: str = ""

    @property
    def nodes(self) -> list[str]:
        ends = (name for each in self.links for name in (each.source, each.target))
        return list(dict.fromkeys((self.start, *ends)))

    def leaving(self, node: str) -> list[Link]:
        return [each for each in self.links if each.source == node]
