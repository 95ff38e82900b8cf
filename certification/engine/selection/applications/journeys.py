"""One path of the graph under way: its clocks, its variables, and whom a breach speaks against."""

from dataclasses import dataclass, field

from certification.engine.conversations.tracker import MARGIN
from certification.engine.conversations.turns import Turn, outcome_of
from certification.engine.selection.applications.model import Application, Bound, Link
from certification.engine.selection.applications.paths import Path, Visit
from certification.engine.selection.applications.walking import Walk
from registry.descriptions.expressions.nodes import Node, Scope, value_or_null
from registry.descriptions.expressions.operators import show
from registry.descriptions.values.shapes import Fields


@dataclass
class Reading:
    """A clock counts the time that services take to answer: the candidate's, and all other."""

    own: float = 0
    other: float = 0


@dataclass(eq=False)
class Journey:
    """`breach` speaks against the candidate, and `doubt` does not."""

    application: Application
    component: str
    path: Path
    at: int = 0
    turns: list[Turn] = field(default_factory=list)
    breach: str = ""
    doubt: str = ""
    is_late: bool = False
    is_astray: bool = False

    def __post_init__(self) -> None:
        self._clocks = {name: Reading() for name in self.application.clocks}
        self._variables = dict(self.application.variables)
        self._left: Fields = {}  # the variables of the component just visited
        self._candidates: set[str] = set()  # variables whose values depend on the candidate

    @property
    def is_done(self) -> bool:
        return self.at == len(self.path) and not self._has_stopped

    @property
    def _has_stopped(self) -> bool:
        return bool(self.breach or self.doubt or self.is_astray)

    def next_visit(self) -> tuple[str, Walk] | None:
        """Crosses the links up to it."""
        while self.at < len(self.path) and not self._has_stopped:
            leg = self.path[self.at]
            if isinstance(leg, Visit):
                taken = leg.component.protocol.variables
                handed = {k: v for k, v in self._variables.items() if k in taken and v is not None}
                return leg.component.name, Walk(leg.edges, handed)
            self._cross(leg)
            self.at += 1
        return None

    def visited(self, name: str, walk: Walk) -> None:
        self.at += 1
        self.turns += walk.turns
        is_own, fed = name == self.component, sorted(self._candidates & walk.handed.keys())
        for clock in self._clocks.values():
            clock.own += walk.seconds * is_own
            clock.other += walk.seconds * (not is_own)
        self._left = walk.variables
        self._candidates -= walk.variables.keys()
        self._candidates |= walk.variables.keys() if is_own else set(fed)
        self.is_astray = not walk.is_done
        if walk.went_wrong:
            last = f": {outcome_of(walk.turns[-1])}" if walk.turns else ""
            self.doubt = f"The service for {name} did not get through its part{last}."

    def handed_on(self, walk: Walk) -> bool:
        """Whether the walk started from a value of the candidate's."""
        return bool(self._candidates & walk.handed.keys())

    def _cross(self, link: Link) -> None:
        for bound in link.when:
            self._keep_time(link, bound)
        scope = Scope(self._variables | {k: v for k, v in self._left.items() if v is not None})
        for each in link.expect:
            self._expect(link, each, scope)
        depends = {name for name, each in link.set.items() if each.variables & self._candidates}
        self._variables |= {name: value_or_null(each, scope) for name, each in link.set.items()}
        stale = self._left.keys() - self._variables.keys()
        self._candidates = (self._candidates - link.set.keys() - stale) | depends
        self._clocks |= {name: Reading() for name in link.reset}
        self._left = {}

    def _keep_time(self, link: Link, bound: Bound) -> None:
        clock = self._clocks[bound.clock]
        seconds = clock.own + clock.other
        if not bound.is_upper:  # the application would wait
            for each in self._clocks.values():
                each.other += max(bound.seconds - seconds, 0)
        elif seconds > bound.seconds + MARGIN and clock.other > bound.seconds:
            self.doubt = f"The rest of the application alone is too slow for {bound}."
        elif seconds > bound.seconds + MARGIN:
            self.is_late = True
            self.breach = (
                f"{link.action} came after {seconds:.2f} s; the application needs {bound}."
            )

    def _expect(self, link: Link, condition: Node, scope: Scope) -> None:
        holds = value_or_null(condition, scope)
        if holds is None:
            self.doubt = f"{link.place}: '{condition}' cannot be decided."
        elif not holds and condition.variables & self._candidates:
            facts = ", ".join(
                f"{n} is {show(scope.variables.get(n))}" for n in sorted(condition.variables)
            )
            self.breach = f"At {link.action} the application expects {condition}, but {facts}."
