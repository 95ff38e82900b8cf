"""Which tasks a run has done, so that after a pause it does only the others."""

from collections import Counter
from dataclasses import dataclass, field
from random import Random

TaskKey = tuple[str, str, str]


class Stream(Random):
    """Its name tells one task from another, in any sitting of a run."""

    def __init__(self, name: str = "") -> None:
        super().__init__(name)
        self.name = name


@dataclass
class Bookmarks:
    done: Counter[TaskKey] = field(default_factory=Counter)
    earlier: Counter[TaskKey] = field(default_factory=Counter)  # done, and not yet passed over
    needs: dict[TaskKey, int] = field(default_factory=dict)  # of tasks that outran a reservation
    too_large: set[TaskKey] = field(default_factory=set)
    lost_calls: int = 0  # of tasks that were broken off; the budget does not pay for those

    def reopen(self) -> None:
        self.earlier = self.done.copy()

    def was_done(self, key: TaskKey) -> bool:
        if self.earlier[key]:
            self.earlier[key] -= 1
            return True
        return key in self.too_large
