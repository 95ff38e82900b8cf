"""Tells from a series of checks when a breach is confirmed, and when it is over."""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal, get_args

Kind = Literal["behaviour", "slowness", "outage"]
# `unknown`: the check could not tell, as of speed during an outage, or after a failure of ours.
Sign = Literal["good", "bad", "unknown"]
Signs = Mapping[Kind, Sign]

KINDS: tuple[Kind, ...] = get_args(Kind)
RECENT = 3
TO_CONFIRM = 2  # of the recent checks, the latest among them
TO_RESOLVE = 2  # in a row
REMEMBERED = 10  # the checks that a caller need pass


def breaches(series: Sequence[Signs], already: Collection[Kind] = ()) -> set[Kind]:
    """The kinds that stand after the last check of the series, given those that stood before it."""
    return {kind for kind in KINDS if _stands(_known(series, kind), kind in already)}


def suspected(series: Sequence[Signs], already: Collection[Kind] = ()) -> set[Kind]:
    """The kinds that the last check showed, and that another check has yet to confirm."""
    shown = {kind for kind in KINDS if series and series[-1].get(kind) == "bad"}
    return shown - breaches(series, already)


def _known(series: Sequence[Signs], kind: Kind) -> list[Sign]:
    signs = [each.get(kind, "unknown") for each in series[-REMEMBERED:]]
    return [each for each in signs if each != "unknown"]


def _stands(signs: list[Sign], stood: bool) -> bool:
    if stood:
        return signs[-TO_RESOLVE:] != ["good"] * TO_RESOLVE
    return signs[-1:] == ["bad"] and signs[-RECENT:].count("bad") >= TO_CONFIRM
