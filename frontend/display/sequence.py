"""Lays out steps, with the calls that the service made meanwhile, as a sequence diagram."""

from typing import Any, NamedTuple

from portal.sandbox.plain import Plain

MOST_DEPENDENCIES = 4  # further ones share the last lane
MOST_CALLS = 12  # of one step, beside those that are breaches
SOURCES = {"mock": "from the mock", "injected": "injected", "refused": "by the proxy"}


class Arrow(NamedTuple):
    """Between the service and the party in this lane. The tester's is 0, and its own is 1."""

    lane: int
    party: str
    text: str
    is_answer: bool = False
    source: str = ""
    breach: str = ""


def sequence_of(steps: list[Plain]) -> dict[str, Any] | None:
    """None where the service called nobody."""
    names = list(dict.fromkeys(e["dependency"] for step in steps for e in step.get("trail", ())))
    arrows = [arrow for step in steps for arrow in _arrows(step, names)] if names else []
    if len(names) > MOST_DEPENDENCIES:
        names[MOST_DEPENDENCIES - 1 :] = ["Others"]
    return {"dependencies": names, "arrows": arrows} if names else None


def _arrows(step: Plain, names: list[str]) -> list[Arrow]:
    arrows = [Arrow(0, "the tester", step["call"])]
    for number, each in enumerate(step["trail"]):
        if number < MOST_CALLS or each["breach"]:
            name = each["dependency"]
            lane = 2 + min(names.index(name), MOST_DEPENDENCIES - 1)
            arrows.append(Arrow(lane, name, each["call"], breach=each["breach"]))
            arrows.append(Arrow(lane, name, each["outcome"], True, SOURCES.get(each["source"], "")))
    return [*arrows, Arrow(0, "the tester", step["outcome"], True)]
