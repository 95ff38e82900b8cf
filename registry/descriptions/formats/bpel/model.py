"""A BPEL process as a tree of activities."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from registry.descriptions.files.xml import Element
from registry.descriptions.formats.bpel.catalogue import Catalogue
from registry.descriptions.formats.bpel.data import (
    Copy,
    CorrelationSet,
    Declaration,
    Exchange,
    Expression,
    Form,
    Link,
    Location,
    PartnerLink,
    PortOperation,
    Variable,
)
from registry.descriptions.problems import Place, Problem

BPEL = "http://docs.oasis-open.org/wsbpel/2.0/process/executable"
BPEL_11 = "http://schemas.xmlsoap.org/ws/2003/03/business-process/"
DEFAULT_EXCHANGE = Exchange("")


@dataclass(eq=False, kw_only=True)
class Activity:
    """`id` is its name where that is unique, so that it outlasts changes to the process.

    `kind` is the name of its element in WS-BPEL 2.0. `empty`, `exit` and `rethrow` need no more.
    """

    id: str
    kind: str
    name: str
    element: Element
    place: Place
    sources: dict[Link, Expression | None] = field(default_factory=dict)
    targets: list[Link] = field(default_factory=list)
    join: Expression | None = None
    suppresses_join_failure: bool = False

    @property
    def children(self) -> list["Activity"]:
        return [each.activity for each in self.arms if each.activity]

    @property
    def arms(self) -> list["Arm"]:
        return []

    def walk(self) -> Iterator["Activity"]:
        yield self
        for child in self.children:
            yield from child.walk()

    @cached_property
    def leaving(self) -> list[Link]:
        """The links that start at or in this activity, and that a flow around it declares."""
        inner = [link for child in self.children for link in child.leaving]
        own = self.links if isinstance(self, Flow) else []
        return [*self.sources, *(link for link in inner if link not in own)]

    def transition(self, link: Link, status: bool) -> str:
        """The id of the branch on which a link with a condition gets this status."""
        return f"{self.id}:{'' if status else 'not '}{link.name}"


class Correlation(NamedTuple):
    set: CorrelationSet
    initiate: str


@dataclass(eq=False)
class Port:
    """One message at an operation, and where the process keeps it."""

    link: PartnerLink
    operation: PortOperation
    form: Form
    variable: Variable | None
    parts: dict[str, Variable]
    correlations: list[Correlation]
    exchange: Exchange = DEFAULT_EXCHANGE
    starts: bool = False

    @property
    def name(self) -> str:
        return f"{self.link.name}.{self.operation.name}"

    @property
    def variables(self) -> list[Variable]:
        return [self.variable] if self.variable else list(self.parts.values())


@dataclass(eq=False)
class Timer:
    duration: Expression | None
    deadline: Expression | None
    interval: Expression | None = None


@dataclass(eq=False, kw_only=True)
class Arm:
    """One branch: of a decision, a loop or a pick, or into a handler."""

    id: str
    label: str
    activity: Activity | None = None
    condition: Expression | None = None
    port: Port | None = None
    timer: Timer | None = None


@dataclass(eq=False, kw_only=True)
class Catch(Arm):
    """With neither `fault` nor `variable` it catches all."""

    fault: str = ""
    variable: Variable | None = None
    declares: bool = True  # in BPEL4WS 1.1 the variable is one of the scope's


@dataclass(eq=False, kw_only=True)
class Receive(Activity):
    port: Port


@dataclass(eq=False, kw_only=True)
class Reply(Activity):
    port: Port
    fault: str


@dataclass(eq=False, kw_only=True)
class Invoke(Activity):
    request: Port
    response: Port | None


@dataclass(eq=False, kw_only=True)
class Assign(Activity):
    """Also a `validate`, which has no copies."""

    copies: list[Copy]
    validated: list[Variable]
    extensions: list[str] = field(default_factory=list)


@dataclass(eq=False, kw_only=True)
class Throw(Activity):
    fault: str
    variable: Variable | None


@dataclass(eq=False, kw_only=True)
class Wait(Activity):
    timer: Timer


@dataclass(eq=False, kw_only=True)
class Compensate(Activity):
    target: str


@dataclass(eq=False, kw_only=True)
class Extension(Activity):
    what: str


@dataclass(eq=False, kw_only=True)
class Sequence(Activity):
    members: list[Activity]

    @property
    def children(self) -> list[Activity]:
        return self.members


@dataclass(eq=False, kw_only=True)
class Flow(Sequence):
    links: list[Link]


@dataclass(eq=False, kw_only=True)
class Choice(Activity):
    """An `if`, whose last arm has no condition, or a `pick`."""

    options: list[Arm]

    @property
    def arms(self) -> list[Arm]:
        return self.options


@dataclass(eq=False, kw_only=True)
class Loop(Activity):
    """`again` and `leave` are the outcomes of its test."""

    body: Activity
    again: Arm
    leave: Arm

    @property
    def children(self) -> list[Activity]:
        return [self.body]

    @property
    def arms(self) -> list[Arm]:
        return [self.again, self.leave]


@dataclass(eq=False, kw_only=True)
class While(Loop):
    """Also a `repeatUntil`."""

    condition: Expression


@dataclass(eq=False, kw_only=True)
class ForEach(Loop):
    counter: Variable
    first: Expression
    last: Expression
    is_parallel: bool
    enough: Expression | None
    counts_only_successes: bool


@dataclass(eq=False, kw_only=True)
class Scope(Activity):
    """Also the process itself, and what an invoke's own handlers put around it."""

    body: Activity
    declared: list[Declaration] = field(default_factory=list)
    initial: list[Copy] = field(default_factory=list)
    catches: list[Catch] = field(default_factory=list)
    events: list[Arm] = field(default_factory=list)
    compensation: Arm | None = None
    termination: Arm | None = None
    is_isolated: bool = False
    exits_on_standard_fault: bool = False

    @property
    def children(self) -> list[Activity]:
        return [self.body, *super().children]

    @property
    def arms(self) -> list[Arm]:
        return [*self.events, *self.catches, *filter(None, (self.compensation, self.termination))]


@dataclass(eq=False, kw_only=True)
class Process:
    """`extensions` name what the standard does not define; `demands` those that must be known."""

    name: str
    file: str
    version: str
    root: Scope
    catalogue: Catalogue
    links: list[PartnerLink]
    style_sheets: dict[str, str | None]
    extensions: list[Problem]
    demands: list[Problem]
    warnings: list[Problem]

    @cached_property
    def activities(self) -> dict[str, Activity]:
        return {each.id: each for each in self.root.walk()}

    @cached_property
    def branches(self) -> dict[str, Activity]:
        """The id of every branch, with the activity that decides on it."""
        found: dict[str, Activity] = {}
        for each in self.activities.values():
            found |= {arm.id: each for arm in each.arms}
            for link in (link for link, condition in each.sources.items() if condition):
                found |= {each.transition(link, status): each for status in (True, False)}
        return found

    @cached_property
    def inbound(self) -> list[Port]:
        return [port for each in self.activities.values() for port in receiving(each)]

    @cached_property
    def invokes(self) -> list[Invoke]:
        return [each for each in self.activities.values() if isinstance(each, Invoke)]

    @cached_property
    def parents(self) -> dict[Activity, Activity]:
        return {child: each for each in self.activities.values() for child in each.children}

    def around(self, activity: Activity) -> list[Activity]:
        """The activities that hold this one, the outermost first."""
        parent = self.parents.get(activity)
        return [*self.around(parent), parent] if parent else []


def receiving(activity: Activity) -> list[Port]:
    if isinstance(activity, Receive):
        return [activity.port]
    return [arm.port for arm in activity.arms if arm.port]


def is_vendors(activity: Activity) -> bool:
    """Whether it does something of which Audition knows only the name."""
    return isinstance(activity, Extension) or bool(
        isinstance(activity, Assign) and activity.extensions
    )


def written_by(activity: Activity) -> set[Variable]:
    """The variables that this activity, or one inside it, may change."""
    found: set[Variable] = set()
    for each in activity.walk():
        ports = receiving(each)
        ports += [each.response] if isinstance(each, Invoke) and each.response else []
        found.update(variable for port in ports for variable in port.variables)
        copies = each.copies if isinstance(each, Assign) else []
        copies = each.initial if isinstance(each, Scope) else copies
        found.update(c.target.variable for c in copies if isinstance(c.target, Location))
        found.update(a.variable for a in each.arms if isinstance(a, Catch) and a.variable)
        found.update([each.counter] if isinstance(each, ForEach) else [])
    return found


def read_by(activity: Activity) -> set[Variable]:
    """The variables on which a condition or a copy, here or further in, may depend."""
    sources: list[object] = []
    for each in activity.walk():
        sources += [*each.sources.values(), *(arm.condition for arm in each.arms)]
        sources += [each.condition] if isinstance(each, While) else []
        sources += [each.first, each.last, each.enough] if isinstance(each, ForEach) else []
        sources += [copy.source for copy in each.copies] if isinstance(each, Assign) else []
        sources += [copy.source for copy in each.initial] if isinstance(each, Scope) else []
    places = [each for each in sources if isinstance(each, Location)]
    sources += [each.query for each in places]
    used = (v for each in sources if isinstance(each, Expression) for v in each.variables)
    return {*used, *(each.variable for each in places)}
