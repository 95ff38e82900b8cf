"""What a run has learnt of its service so far. All of it outlasts a pause."""

from collections import defaultdict
from dataclasses import dataclass, field

from certification.engine.judging.findings import Findings
from certification.engine.pacing.bookmarks import Bookmarks
from certification.engine.proxy.dealings import Dealings
from certification.engine.running.shared_state import SharedState
from certification.engine.verdicts.canned_answers import Sameness
from certification.engine.verdicts.coverage import Tally
from registry.descriptions.values.shapes import Fields


@dataclass(eq=False, kw_only=True)
class Learnt:
    findings: Findings
    tallies: defaultdict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    sameness: Sameness = field(default_factory=Sameness)
    dealings: Dealings = field(default_factory=Dealings)

    calls: int = 0
    answers: int = 0
    setbacks_in_a_row: int = 0
    latency: float = 0.0
    waited: float = 0.0
    earlier_seconds: float = 0.0  # of earlier sittings
    working_seconds: float = 0.0  # the same, without waiting for a limit

    side_by_side: bool  # its conversations keep out of each other's way
    shared: SharedState  # where they do not
    lanes: int  # how many calls may be in flight
    wants_gentleness: bool = False

    bookmarks: Bookmarks = field(default_factory=Bookmarks)
    given: Fields = field(default_factory=dict)  # by cases, for later ones to take
    # Ids, by the operation that created them.
    left_behind: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    cut_by_limit: str = ""  # how a limit kept some case from being played

    @property
    def has_succeeded(self) -> bool:
        return any(each.successes for each in self.tallies.values())
