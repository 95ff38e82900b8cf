"""A hierarchical state chart as any tool drew it, with its texts still unread."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from registry.descriptions.files.documents import Mapping
from registry.descriptions.problems import Place, Problem, SpecificationError
from registry.descriptions.values.shapes import Fields

Kind = Literal[
    "state",
    "final",
    "initial",
    "choice",
    "junction",
    "fork",
    "join",
    "history",
    "deep history",
    "terminate",
]

MAX_DEPTH = 50
MAX_ELEMENTS = 20_000


@dataclass(frozen=True)
class Label:
    """`event [guard] / [post] effect {tags}`. `text` is the whole, by which it can be bound."""

    text: str = ""
    event: str = ""
    guards: tuple[str, ...] = ()
    posts: tuple[str, ...] = ()
    effect: str = ""
    tags: Mapping | None = None


@dataclass(eq=False)
class Region:
    owner: "Vertex"
    vertices: list["Vertex"] = field(default_factory=list)


@dataclass(eq=False)
class Vertex:
    """A state or a pseudostate. `doubts` say why what happens in it cannot be known."""

    name: str
    kind: Kind
    place: Place
    region: Region | None = None
    regions: list[Region] = field(default_factory=list)
    on_entry: list[str] = field(default_factory=list)
    on_exit: list[str] = field(default_factory=list)
    invariants: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    @property
    def is_state(self) -> bool:
        return self.kind in ("state", "final")

    @property
    def title(self) -> str:
        return self.name or ("[*]" if self.kind in ("initial", "final") else f"({self.kind})")

    @property
    def lineage(self) -> list["Vertex"]:
        """This vertex and the states around it, the innermost first, without the chart's root."""
        found, vertex = [], self
        while vertex.region:
            found.append(vertex)
            vertex = vertex.region.owner
        return found

    def new_region(self) -> Region:
        self.regions.append(Region(self))
        return self.regions[-1]

    def move_to(self, region: Region) -> None:
        if len(region.owner.lineage) >= MAX_DEPTH:
            raise SpecificationError.at(
                self.place, f"states may be nested {MAX_DEPTH} deep at most."
            )
        if self.region:
            self.region.vertices.remove(self)
        self.region = region
        region.vertices.append(self)

    def inside(self) -> Iterator["Vertex"]:
        waiting = [self]
        while waiting:
            if (vertex := waiting.pop()) is not self:
                yield vertex
            waiting += reversed([each for region in vertex.regions for each in region.vertices])


@dataclass(eq=False)
class Arrow:
    """A `tentative` label may be a mere caption: it counts only if it can be bound."""

    place: Place
    source: Vertex | None
    target: Vertex | None
    labels: tuple[Label, ...] = (Label(),)  # one for each trigger
    kind: Literal["external", "local", "internal"] = "external"
    tentative: bool = False
    rules: tuple[str, ...] = ()  # constraints that may be meant for before the call or after it


@dataclass(eq=False)
class Chart:
    """An `incidental` chart came with other things, and may be about something else."""

    name: str
    place: Place
    root: Vertex = field(init=False)
    arrows: list[Arrow] = field(default_factory=list)
    captions: list[Arrow] = field(default_factory=list)  # transitions written inside a state
    variables: Fields = field(default_factory=dict)
    defaults: dict[str, str] = field(default_factory=dict)  # start values, as expressions
    attributes: list[str] = field(default_factory=list)  # variables, with or without a start value
    notes: Mapping | None = None  # what `audition.yaml` could say of it, kept in a comment
    doubts: list[Problem] = field(default_factory=list)  # each casts doubt on the whole chart
    warnings: list[Problem] = field(default_factory=list)
    incidental: bool = False

    def __post_init__(self) -> None:
        self.root = Vertex(self.name, "state", self.place)

    @property
    def states(self) -> list[Vertex]:
        return [each for each in self.root.inside() if each.is_state]

    def check_size(self, elements: int) -> None:
        if elements > MAX_ELEMENTS:
            message = f"a drawing may hold at most {MAX_ELEMENTS:,} states and transitions."
            raise SpecificationError.at(self.place, message)
