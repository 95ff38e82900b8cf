"""What ends a conversation or a task early, and the calls that a task may make until then."""

from dataclasses import dataclass, field

from certification.engine.judging.findings import Suspicion
from certification.engine.pacing.gate import Gate
from certification.engine.pacing.scheduler import Cut, reserved
from portal.network.client import Line


class Over(Exception):
    """Nothing further can be judged in this conversation."""


class Spent(Exception):
    """The task may make no further call."""


@dataclass(eq=False, slots=True)
class Purse:
    """The calls that a task may still make. In a replay, charges are `kept` rather than filed."""

    calls: float
    kept: list[Suspicion] | None = None
    spent: int = field(default=0, init=False)


async def reserve(gate: Gate, line: Line, calls: int) -> None:
    if not gate.admit(line, calls):
        try:
            await reserved(line, calls)
        except Cut:
            raise Spent from None
