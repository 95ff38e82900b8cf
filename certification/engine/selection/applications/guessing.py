"""Where no example settles the wrapper, the steps do: each setback rules some wrappers out."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import islice, product
from math import prod

from certification.engine.selection.applications.results import Assessment
from certification.engine.selection.results import Selection
from certification.engine.selection.wrappers import Mapping, Wrapper
from registry.descriptions.wording import series

MOST_TRIED = 12
MOST_SIFTED = 20_000
BORNE_OUT = "It passes the component's paths."
UNTOLD = "The first wrapper that passed was taken. A suite for {} would rule out the others."
UNSETTLED = "It may only have been called wrongly. Give the component a suite that settles how."


class Guesses:
    """Gives the wrappers that are still worth the steps, the likeliest first."""

    def __init__(self, possible: dict[str, list[Mapping]]) -> None:
        self._possible = possible
        self._ruled_out: list[Wrapper] = []
        self._setbacks: list[Assessment] = []

    def __iter__(self) -> Iterator[Wrapper]:
        return islice(self._left(), MOST_TRIED)

    def rule_out(self, wrapper: Wrapper, called: Collection[str], setback: Assessment) -> None:
        """With it go all that map the `called` operations alike."""
        self._ruled_out.append({name: each for name, each in wrapper.items() if name in called})
        self._setbacks.append(setback)

    def caveats(self, winner: Wrapper) -> list[str]:
        """Names the operations for which another mapping might have passed too."""
        untold = [
            name
            for name, mappings in self._possible.items()
            if any(m != winner[name] and self._is_left(winner | {name: m}) for m in mappings)
        ]
        return [UNTOLD.format(series(untold))] * bool(untold)

    def outcome(self, are_apart: bool) -> Assessment:
        """Unless cases `are_apart`, a wrong wrapper may have spoilt the state for the right one."""
        best = max(self._setbacks, key=lambda e: (e.verdict != "failed", e.step))
        is_sifted = prod(map(len, self._possible.values())) <= MOST_SIFTED or not all(self._free())
        is_whole = is_sifted and next(self._left(), None) is None
        if best.verdict != "failed" or (is_whole and (are_apart or not self._setbacks[1:])):
            return best
        return replace(best, verdict="inconclusive", reason=f"{best.reason} {UNSETTLED}")

    def _free(self) -> Iterator[bool]:
        """For each setback, whether another wrapper could escape it."""
        return (any(self._possible[name][1:] for name in each) for each in self._ruled_out)

    def _left(self) -> Iterator[Wrapper]:
        every = islice(product(*self._possible.values()), MOST_SIFTED)
        return filter(self._is_left, (dict(zip(self._possible, e, strict=True)) for e in every))

    def _is_left(self, wrapper: Wrapper) -> bool:
        return not any(each.items() <= wrapper.items() for each in self._ruled_out)


def borne_out(selection: Selection, wrapper: Wrapper) -> Selection:
    operations = {
        name: choice
        if choice.mapping == str(wrapper[name]) and not choice.reason
        else replace(
            choice,
            chosen=wrapper[name].operation,
            mapping=str(wrapper[name]),
            reason=BORNE_OUT,
            suggestion=None,
        )
        for name, choice in selection.operations.items()
    }
    return replace(
        selection, verdict="passed", summary=BORNE_OUT, operations=operations, wrapper=wrapper
    )
