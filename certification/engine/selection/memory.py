"""The answers that a candidate has given, and when one may stand for another call.

Every case starts afresh, so a whole conversation may stand for the same whole conversation. Part
of one may not, for the service would lack the effects and tokens of the calls left out. The
exception is a call free of side effects, as long as nothing with side effects or cookies came
between.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from portal.network.messages import Response
from registry.descriptions.model.suite import Case


class Call(NamedTuple):
    """As the candidate hears it."""

    operation: str
    content: str
    is_safe: bool


@dataclass(eq=False)
class Transcript:
    exchanges: list[tuple[Call, Response]]
    cases: set[Case] = field(default_factory=set)  # those that it has answered

    def answer(self, number: int, call: Call) -> Response | None:
        made, response = self.exchanges[number] if number < len(self.exchanges) else (None, None)
        return response if made == call else None


class Memory:
    def __init__(self) -> None:
        self._transcripts: dict[Call, list[Transcript]] = {}
        self._readings: dict[Call, Response] = {}
        self.has_changed_things = False

    def transcripts(self, case: Case, first: Call) -> Iterator[Transcript]:
        """An integrator who writes the same calls twice may count on what happened between."""
        calls = [step.call for step in case.steps]
        for each in reversed(self._transcripts.get(first, [])):
            twins = (o for o in each.cases - {case} if [step.call for step in o.steps] == calls)
            if not (self.has_changed_things and any(twins)):
                yield each

    def reading(self, earlier: list[Call], call: Call) -> Response | None:
        is_unchanged = all(each.is_safe for each in earlier) and call not in earlier
        return self._readings.get(call) if is_unchanged else None

    def keep(self, calls: list[Call], transcript: Transcript, has_cookies: bool) -> None:
        """`calls` include any that got no answer, since they may have had their effect."""
        if transcript.exchanges:
            self._transcripts.setdefault(calls[0], []).append(transcript)
        if all(each.is_safe for each in calls) and not has_cookies:
            self._readings.update(transcript.exchanges)
        else:
            self._readings.clear()
            self.has_changed_things = True
