"""Ties the calls that reach the proxies to the tester's own, which go one at a time."""

from dataclasses import dataclass, field
from typing import Any

from certification.engine.conversations.turns import Injected, Intent, Turn
from certification.engine.credentials.masking import Mask
from certification.engine.proxy.made_up_values import MadeUpValues
from certification.engine.results import Relayed
from portal.network.client import Line


@dataclass(eq=False)
class Episode:
    """One of the tester's conversations, as the proxies know it."""

    turns: list[Turn]
    is_unsure: bool = False  # the service was given an answer that nobody vouches for
    invented: set[str] = field(default_factory=set)  # the values that mocks have made up
    figures: set[Any] = field(default_factory=set)  # the numbers in their answers
    left: dict[Any, Any] = field(default_factory=dict)  # where it left their protocols


@dataclass(frozen=True, slots=True)
class Hop:
    """One proxied call. Breaches with one `detail` are the same.

    `trouble` says why nothing can be judged after it.
    """

    told: Relayed
    detail: str = ""
    trouble: str = ""
    is_unsure: bool = False


@dataclass(eq=False)
class Window:
    """The time during which one of the tester's calls is in flight."""

    episode: Episode
    intent: Intent
    injected: Injected | None = None  # until it has struck
    hops: list[Hop] = field(default_factory=list)
    awaited: list[str] = field(default_factory=list)  # the dependencies that have yet to answer


@dataclass(frozen=True, slots=True)
class Declared:
    """A call to a dependency with one of the `aliases` counts as a call to this one."""

    name: str
    aliases: frozenset[str] = frozenset()
    obstacle: str = ""  # why it has no proxy


class Watch:
    """Shared by the tester's thread and the proxies'. Without `accuses`, it only excuses."""

    def __init__(self, declared: list[Declared], accuses: bool = True) -> None:
        self.declared, self.accuses = declared, accuses
        self.window: Window | None = None
        self.aliases: dict[str, frozenset[str]] = {}  # of each dependency that has a proxy
        self.faults: dict[tuple[str, str], tuple[str, ...]] = {}  # by dependency and operation
        self.untied: set[str] = set()  # the dependencies called while the tester was silent
        self.background: set[str] = set()  # the details of the breaches among those calls
        self.secrets = Mask()  # such as a proxy's address, which a service may quote
        self.made_up_values = MadeUpValues()
        self.style = 0  # of the mocks' answers
        # A service may remember a failure, or wrong data, long after the case that had it.
        self.has_injected = self.has_misled = False
        self._expected: dict[Line, Window] = {}

    def expect(self, line: Line, episode: Episode, intent: Intent) -> None:
        self._expected[line] = Window(episode, intent, intent.injected)

    def open(self, line: Line) -> None:
        self.window = self._expected.pop(line, None)

    def close(self) -> Window | None:
        window, self.window = self.window, None
        return window

    def note_untied(self, hop: Hop) -> None:
        self.untied.add(hop.told.dependency)
        if hop.detail:
            self.background.add(hop.detail)
