"""Written tests: suites of cases, each a list of steps."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from registry.descriptions.expressions.nodes import Node
from registry.descriptions.paths import Path
from registry.descriptions.problems import Place

Level = Literal["must", "should"]
Inputs: TypeAlias = dict[Path, Node]

ANY_FAULT = "any"


@dataclass(eq=False, kw_only=True)
class Step:
    """Calls an operation. Without `fault`, the answer must be a success."""

    place: Place
    call: str
    inputs: Inputs = field(default_factory=dict)
    expect: tuple[Node, ...] = ()
    set: dict[str, Node] = field(default_factory=dict)
    fault: str | None = None
    within: float | None = None


@dataclass(eq=False, kw_only=True)
class Case:
    place: Place
    name: str
    steps: tuple[Step, ...]
    requirement: str = ""
    level: Level = "must"


@dataclass(eq=False, kw_only=True)
class Suite:
    place: Place
    name: str
    cases: tuple[Case, ...]
