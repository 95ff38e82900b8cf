"""What a run has to test, and what it has tested so far."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from certification.engine.conversations.turns import Turn, exchange_of
from certification.engine.results import (
    STATUS_ORDER,
    CoverageKind,
    CoverageStatus,
    Covered,
    Exchange,
    Timing,
)


@dataclass(eq=False, slots=True)
class Item:
    """A run cannot pass while a `required` item is missed."""

    kind: CoverageKind
    name: str
    operation: str = ""
    requirement: str = ""
    required: bool = True
    status: CoverageStatus = "missed"
    reason: str = ""
    hopeless: bool = False  # another try would change nothing
    witness: Exchange | None = None
    mark: str = ""
    uses: int = 0
    seconds: list[float] = field(default_factory=list)  # of a case's first plays

    @property
    def is_open(self) -> bool:
        return self.status == "missed" and not self.hopeless

    def give_up(self, reason: str) -> None:
        self.reason, self.hopeless = reason, True

    def result(self) -> Covered:
        reason = "" if self.status == "covered" else self.reason
        return Covered(
            self.kind, self.name, self.status, self.requirement, reason, self.witness, self.mark
        )


@dataclass(slots=True)
class Tally:
    """The calls of one operation."""

    calls: int = 0
    successes: int = 0
    seconds: float = 0.0
    longest: float = 0.0
    last_setback: list[Turn] = field(default_factory=list)

    def timing(self, operation: str) -> Timing:
        mean = round(self.seconds / self.calls, 6)
        return Timing(operation, self.calls, self.successes, mean, round(self.longest, 6))


class Coverage:
    """Items by key: an operation, an edge, a case, or a tuple that starts with the item's kind."""

    def __init__(self) -> None:
        self.items: dict[Hashable, Item] = {}
        self.marks: list[str] = []

    def expect(self, key: Hashable, item: Item) -> Item:
        return self.items.setdefault(key, item)

    def cover(self, key: Hashable, turn: Turn) -> None:
        if (item := self.items.get(key)) is not None:
            item.uses += 1
            if item.status != "covered":
                item.status, item.witness = "covered", exchange_of(turn)
                self.marks += [item.mark] if item.mark else []

    def requirements(self) -> list[Item]:
        """A requirement is covered when all that checks it is, infeasible parts aside."""
        checks: dict[str, list[Item]] = {}
        for item in self.items.values():
            if item.requirement and item.kind in ("transition", "case"):
                checks.setdefault(item.requirement, []).append(item)
        found = []
        for name, items in sorted(checks.items()):
            worst = min(items, key=lambda each: STATUS_ORDER.index(each.status))
            found.append(Item("requirement", name, "", name, False, worst.status, worst.reason))
        return found

    def progress(self) -> tuple[int, int]:
        """Of the required items that can be covered: how many are, and how many there are."""
        statuses = [item.status for item in self.items.values() if item.required]
        return statuses.count("covered"), len(statuses) - statuses.count("infeasible")
