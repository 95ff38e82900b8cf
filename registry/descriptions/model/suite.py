"""Written tests: suites of cases, each a script of steps.

A `Template` is text with `${...}` placeholders, as `literal.templates` reads it.
"""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

from registry.descriptions.expressions.nodes import Node
from registry.descriptions.problems import Place
from registry.descriptions.values.paths import Path
from registry.descriptions.values.shapes import Fields

Level = Literal["must", "should"]
Test = Literal["status", "contains", "matches", "equals", "count", "exists"]
IfEmpty = Literal["set", "keep", "stop"]
Inputs: TypeAlias = dict[Path, Node]
Template: TypeAlias = str

ANY_FAULT = "any"
UNKNOWN_CALL = "*"  # stands for whatever a script or the like does, such as filling a database


@dataclass(kw_only=True)
class Message:
    """A request written out. The operation gives its method and path; `path` fills that in."""

    body: Template = ""
    headers: dict[str, Template] = field(default_factory=dict)
    query: dict[str, Template] = field(default_factory=dict)
    path: dict[str, Template] = field(default_factory=dict)

    @property
    def templates(self) -> list[Template]:
        return [self.body, *self.headers.values(), *self.query.values(), *self.path.values()]


@dataclass(kw_only=True)
class Check:
    """An assertion on the answer as it came, or on what an XPath or a JSONPath selects in it."""

    place: Place
    test: Test
    value: Template
    path: Template = ""
    name: str = ""
    negated: bool = False
    ignore_case: bool = False
    wildcards: bool = False


@dataclass(eq=False, kw_only=True)
class Pin:
    """A whole answer. The strong check compares all of it, and the soft one the `soft` fields.

    Fields are spelt as in expressions, `result.items.id`. `ignore` gives each its reason.
    """

    answer: Node
    status: int | None = None
    ignore: dict[str, str] = field(default_factory=dict)
    unordered: tuple[str, ...] = ()
    soft: tuple[str, ...] = ()


class Deadline(NamedTuple):
    """A step's answer holds only for so many seconds after the case's call of this number."""

    call: int
    seconds: float


@dataclass(eq=False, kw_only=True)
class Step:
    """Calls an operation. Without `fault` or `may_fault`, the answer must be a success.

    A step with a `name` leaves its messages in the variables `name.Request` and `name.Response`.
    `located` is a variable for the id with which the answer's Location header ends.
    """

    place: Place
    call: str
    inputs: Inputs = field(default_factory=dict)
    expect: tuple[Node, ...] = ()
    set: dict[str, Node] = field(default_factory=dict)
    fault: str | None = None
    within: float | None = None
    name: str = ""
    send: Message | None = None
    checks: tuple[Check, ...] = ()
    may_fault: bool = False
    headers: dict[str, Node] = field(default_factory=dict)
    pin: Pin | None = None
    deadline: Deadline | None = None
    located: str = ""

    @cached_property
    def statuses(self) -> frozenset[str]:
        """Those that a check accepts by name."""
        named = (each.value for each in self.checks if each.test == "status" and not each.negated)
        return frozenset(re.findall(r"\d{3}", " ".join(named)))


@dataclass(kw_only=True)
class Wait:
    place: Place
    seconds: float


@dataclass(kw_only=True)
class Let:
    """Gives variables new texts, one after another."""

    place: Place
    values: dict[str, Template]
    if_empty: IfEmpty = "set"


@dataclass(kw_only=True)
class Label:
    place: Place
    name: str


@dataclass(kw_only=True)
class Jump:
    """Goes on at a label if `when` comes out as `true`."""

    place: Place
    label: str
    when: Template = "true"


Action: TypeAlias = Step | Wait | Let | Label | Jump


@dataclass(eq=False, kw_only=True)
class Case:
    """`takes` are variables that an earlier case `gives`. `unrunnable` is a reason.

    `omitted` are the operations of the steps that such a case lacks in its script.
    """

    place: Place
    name: str
    script: tuple[Action, ...]
    requirement: str = ""
    level: Level = "must"
    variables: Fields = field(default_factory=dict)
    takes: tuple[str, ...] = ()
    gives: tuple[str, ...] = ()
    cookies: bool = True
    disabled: bool = False
    unrunnable: str = ""
    omitted: tuple[str, ...] = ()
    # Passwords that came with the file, by parameter. They are sent, but never shown or exported.
    secrets: dict[str, str] = field(default_factory=dict, repr=False)

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        """The calls that a run may make."""
        script = () if self.disabled or self.unrunnable else self.script
        return tuple(each for each in script if isinstance(each, Step))

    @cached_property
    def is_plain(self) -> bool:
        """Whether it is nothing but calls with `inputs` and `expect`."""
        extras = any(each.name or each.send or each.checks or each.may_fault for each in self.steps)
        carries = self.variables or self.takes or self.gives
        return len(self.steps) == len(self.script) and self.cookies and not (extras or carries)


@dataclass(eq=False, kw_only=True)
class Suite:
    place: Place
    name: str
    cases: tuple[Case, ...]
    soft: dict[str, tuple[str, ...]] = field(default_factory=dict)  # chosen fields, by operation
