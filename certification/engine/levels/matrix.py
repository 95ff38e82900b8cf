"""How many cases fail, by the release on which a suite was acquired and the release now."""

from collections.abc import Iterable
from dataclasses import dataclass

from certification.engine.results import CaseResult


@dataclass(frozen=True, slots=True)
class Cell:
    """Of so many `cases`, those that fail each check. The `untested` are among neither."""

    cases: int
    strong: int
    soft: int
    untested: int


def cell_of(results: Iterable[CaseResult]) -> Cell:
    """`results` are those of one run of one release's suite on another release, in either mode."""
    cases = list(results)
    return Cell(
        cases=len(cases),
        strong=sum(each.strong == "failed" for each in cases),
        soft=sum(each.soft == "failed" for each in cases),
        untested=sum(each.strong == "inconclusive" for each in cases),
    )
