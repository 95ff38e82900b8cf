"""One thing held against the service."""

from dataclasses import dataclass
from enum import Enum

from certification.engine.results import Difference
from registry.descriptions.expressions.nodes import Node, Scope
from registry.descriptions.model.suite import Level


class Needs(Enum):
    NOTHING = "the recorded answer is proof"
    RECURRENCE = "a drop, a hang or a matter of timing must happen again"
    A_SUCCESS = "a refusal counts only once the operation has accepted some generated call"


@dataclass(frozen=True, slots=True)
class Demand:
    """What the last call should have drawn: a success, unless a fault is named or allowed."""

    fault: str | None = None
    may_fault: bool = False
    condition: Node | None = None
    scope: Scope | None = None
    within: float | None = None


ANY_PROPER_ANSWER = Demand(may_fault=True)


@dataclass(frozen=True, slots=True)
class Charge:
    """Charges with the same `check`, operation and `detail` are one finding."""

    check: str
    message: str
    detail: str = ""
    remark: str = ""
    level: Level = "must"
    requirement: str = ""
    needs: Needs = Needs.NOTHING
    demand: Demand = ANY_PROPER_ANSWER
    differences: tuple[Difference, ...] = ()
