"""The state of one running instance."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from certification.engine.processes.running.faults import Fault, Halt, Terminated, standard
from certification.engine.processes.running.kernel import Kernel, Signal, Work
from certification.engine.processes.running.trees import Datum, Message
from registry.descriptions.formats.bpel.data import (
    Copy,
    Declaration,
    Expression,
    Location,
    PortOperation,
    Variable,
)
from registry.descriptions.formats.bpel.model import Activity, Arm, Invoke, Port, Process, Scope

MOST_BYTES_COPIED = 256 << 20

Kind = Literal[
    "entered",
    "completed",
    "skipped",
    "faulted",
    "terminated",
    "branched",
    "extension",
    "tolerated",
    "uncompensated",
]


@dataclass(frozen=True, slots=True)
class Happening:
    """`detail` is a branch's id, a fault, an extension's name, or a scope's id."""

    kind: Kind
    activity: str
    detail: str = ""


class Watcher:
    """Is told what an instance does. The analysis follows the data through these calls."""

    def happened(self, happening: Happening) -> None:
        pass

    def tested(
        self, frame: "Frame", condition: Expression, outcome: bool, leads: tuple[str, str]
    ) -> None:
        """`leads` are the branches on which the condition is false, and true."""

    def counted(self, frame: "Frame", loop: Activity, is_valid: bool) -> Callable[[bool], None]:
        """A forEach has its bounds. What this returns is told, each time, if a round follows."""
        return lambda _: None

    def required(self, frame: "Frame", loop: Activity, is_possible: bool) -> None:
        """A forEach knows how many of its rounds must end."""

    def timed(self, frame: "Frame", expression: Expression, kind: str, is_valid: bool) -> None:
        pass

    def selected(self, frame: "Frame", copy: Copy, found: int) -> None:
        """The source of a copy selected so many nodes."""

    def correlated(self, place: Any, earlier: Any, is_equal: bool) -> None:
        """A message was compared with a correlation set. Each is a datum and its query."""

    def shadow(self, frame: "Frame", copy: Copy, written: Any) -> Any:
        """The shadow of a copy's target, once the node `written` has the source's value."""


class Surroundings(Protocol):
    process: Process
    watcher: Watcher
    now: float
    most_steps: int
    is_test: bool

    def address_of(self, link: str, is_mine: bool) -> str: ...


@dataclass(eq=False)
class Letter:
    """A message for the process. Without a `link`, any that offers the operation will do."""

    operation: PortOperation
    message: Message
    respond: Callable[[Message | Fault], None]
    link: str = ""


@dataclass(eq=False)
class Offer:
    """Something that the instance waits for: a message at a `port`, or the time `due`.

    The offers of one pick share a signal. `objection` is a fault that comes with the message.
    """

    activity: Activity
    frame: "Frame"
    signal: Signal["Offer"]
    arm: Arm | None = None
    port: Port | None = None
    due: float | None = None
    letter: Letter | None = None
    objection: Fault | None = None


@dataclass(eq=False)
class Call:
    invoke: Invoke
    frame: "Frame"
    address: str
    message: Message
    answer: Signal[Message | Fault] = field(default_factory=Signal)


@dataclass(eq=False)
class Request:
    """One that awaits its reply. `link` and `exchange` are the frames that declare them."""

    letter: Letter
    port: Port
    link: "Frame"
    exchange: "Frame"


@dataclass(eq=False)
class Instance:
    around: Surroundings
    perform: Callable[[Activity, "Frame"], Work]
    kernel: Kernel = field(default_factory=Kernel)
    created: Signal[None] = field(default_factory=Signal)
    offers: list[Offer] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    requests: list[Request] = field(default_factory=list)
    frames: dict["Frame", None] = field(default_factory=dict)  # of the scopes that are running
    isolated: list[tuple[set[Variable], Signal[None]]] = field(default_factory=list)
    steps: int = 0
    bytes_copied: int = 0
    outcome: str = ""
    ending: Fault | Halt | None = None

    def note(self, kind: Kind, activity: Activity, detail: str = "") -> None:
        self.around.watcher.happened(Happening(kind, activity.id, detail))

    @contextmanager
    def performing(self, activity: Activity) -> Iterator[None]:
        self.note("entered", activity)
        try:
            self.spend()
            yield
        except (Fault, Halt) as ending:
            ending.activity = ending.activity or activity.id
            is_own = ending.activity == activity.id
            self.note("faulted" if is_own else "terminated", activity, str(ending) * is_own)
            raise
        except Terminated:
            self.note("terminated", activity)
            raise
        self.note("completed", activity)

    def spend(self, size: int = 0) -> None:
        self.steps += not size
        self.bytes_copied += size
        if self.steps > self.around.most_steps:
            raise Halt("overran", f"it took more than {self.around.most_steps:,} steps")
        if self.bytes_copied > MOST_BYTES_COPIED:
            raise Halt("overran", f"it copied more than {MOST_BYTES_COPIED >> 20} MB")


class Frame:
    """The values of what one scope, flow or handler declares.

    A frame with a `scope` gathers the scopes `completed` in it. A handler's frame has that scope
    as its `handled` one.
    """

    def __init__(self, instance: Instance, parent: "Frame | None" = None) -> None:
        self.instance, self.parent = instance, parent
        self.cells: dict[Declaration, Any] = {}
        self.scope: Scope | None = None
        self.completed: list[Frame] = []
        self.handled: Frame | None = None
        self.fault: Fault | None = None
        self.withheld: list[tuple[Signal[bool], bool]] | None = None  # links, while isolated

    def inner(self) -> "Frame":
        return Frame(self.instance, self)

    def nearest(self, fits: Callable[["Frame"], object]) -> "Frame | None":
        frame: Frame | None = self
        while frame and not fits(frame):
            frame = frame.parent
        return frame

    def holder(self, declaration: Declaration) -> "Frame":
        frame = self
        while declaration not in frame.cells and frame.parent:
            frame = frame.parent
        return frame

    def __getitem__(self, declaration: Declaration) -> Any:
        return self.holder(declaration).cells.get(declaration)

    def __setitem__(self, declaration: Declaration, value: Any) -> None:
        self.holder(declaration).cells[declaration] = value

    def peek(self, location: Location) -> Datum | None:
        found: Message = self[location.variable] or {}
        return found.get(location.part or "")

    def datum(self, location: Location) -> Datum:
        if found := self.peek(location):
            return found
        raise standard("uninitializedVariable", f"{location} is read before it has a value")

    def message(self, variable: Variable) -> Message:
        return {part: self.datum(Location(variable, part)) for part in variable.form.parts}

    def perform(self, activity: Activity) -> Work:
        return self.instance.perform(activity, self)

    async def follow(self, owner: Activity, arm: Arm) -> None:
        self.instance.note("branched", owner, arm.id)
        if arm.activity:
            await self.perform(arm.activity)

    def abandon(self, activity: Activity | None) -> None:
        """Dead-path elimination: the links that can no longer be set are false."""
        for link in activity.leaving if activity else ():
            self.settle(link, False)

    def settle(self, link: Declaration, status: bool) -> None:
        holder = self.holder(link)
        frame = self.nearest(lambda each: each is holder or each.withheld is not None)
        if frame and frame.withheld is not None:
            frame.withheld.append((holder.cells[link], status))
        else:
            holder.cells[link].set(status)
