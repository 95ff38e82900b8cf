"""Picks, from all that the strategies tried, the conversations that show the most in few steps."""

from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import combinations, product
from zlib import crc32

from certification.engine.conversations.turns import Turn
from certification.engine.recording.takes import Take, fault_of, is_refusal
from certification.engine.running.stage import Stage
from registry.descriptions.values.paths import Path, field_at
from registry.descriptions.values.shapes import Value

# How much it is worth to show a thing for the first time.
ESSENTIAL, TELLING, FURTHER, FILLING = 8.0, 3.0, 1.0, 0.05
STEPS_PER_SECOND = 2  # what a wait costs
COUNTED_REPEATS = 3
PAIRED = 6  # the first inputs of a call, whose kinds are combined
EXAMPLES = 40  # of each operation, where there is room

Traits = dict[Hashable, float]
Kind = tuple[str, Path, str, Hashable]


def choose(takes: list[Take], stage: Stage, most_steps: int) -> list[Take]:
    """Cuts each where it has nothing new to show, unless it must go on to tidy up."""
    witnesses = [item for item in stage.coverage.items.values() if item.kind == "boundary"]
    boundaries = {(e.witness.url, e.witness.seconds): e.name for e in witnesses if e.witness}
    waiting = {take: list(_traits(take, boundaries)) for take in takes}
    shown: set[Hashable] = set()
    chosen = []
    while waiting:
        gains = {
            t: _gain(t, each, shown, stage.side_by_side, most_steps) for t, each in waiting.items()
        }
        best = max(gains, key=lambda each: gains[each][0])
        worth, length = gains[best]
        if not worth:
            break
        shown.update(*waiting.pop(best)[:length])
        waiting = {take: each for take, each in waiting.items() if gains[take][0]}
        best.cut(length)
        chosen.append(best)
        most_steps -= length
    return [each for each in takes if each in chosen]


def _gain(
    take: Take, traits: list[Traits], shown: set[Hashable], may_cut: bool, room: int
) -> tuple[float, int]:
    """The worth for each step of its best beginning, and how much of it is worth keeping."""
    worth = cost = best = 0.0
    length = 0
    for index, each in enumerate(traits[:room]):
        for trait in each.keys() & shown:
            del each[trait]
        worth += (new := sum(each.values()))
        cost += 1 + STEPS_PER_SECOND * take.waits.get(index, 0)
        best = max(best, worth / cost)
        length = index + 1 if new and new >= min(TELLING, best) else length
    if may_cut:
        return best, length
    return (worth / cost if 0 < len(traits) <= room else 0), len(traits)


def _traits(take: Take, boundaries: dict[tuple[str, float], str]) -> Iterator[Traits]:
    """For each turn, what it is the first in its conversation to show."""
    seen: set[Hashable] = set()
    story = _Story(take)
    for index, turn in enumerate(take.turns):
        name, flaw = turn.intent.operation.name, turn.intent.flaw
        traits: Traits
        if flaw:
            traits = {(name, flaw.rule, flaw.path): FURTHER, flaw.rule: TELLING}
        else:
            traits = story.traits(index, turn)
        if boundary := boundaries.get((turn.request.url, round(turn.response.seconds, 6))):
            traits[boundary] = ESSENTIAL
        if take.name:  # a written case knows values that no generator would find
            traits[take.name, index] = ESSENTIAL
        yield {trait: worth for trait, worth in traits.items() if trait not in seen}
        seen.update(traits)


class _Story:
    """What has happened in a conversation so far. A deed is an operation with its outcome."""

    def __init__(self, take: Take) -> None:
        self.take = take
        self.deeds: Counter[Hashable] = Counter()
        self.choices: set[Hashable] = set()
        self.refusals: set[Hashable] = set()
        self.previous: Hashable = None

    def traits(self, index: int, turn: Turn) -> Traits:
        name, kinds = turn.intent.operation.name, list(_kinds(turn, turn.intent.inputs, ()))
        deed, states = (name, fault_of(turn)), tuple(each.state for each in turn.intent.amid)
        traits: Traits = {
            deed: ESSENTIAL * 2,
            (deed, states): TELLING if is_refusal(turn) else ESSENTIAL,
            (deed, turn.intent.transition): ESSENTIAL,
            (deed, min(self.deeds[deed], COUNTED_REPEATS)): TELLING,
            ("after", self.previous, deed): FURTHER,
            ("example", name, _lot(turn)): FILLING,
            **{(deed, each): TELLING for each in kinds},
        }
        if waits := sum(at <= index for at in self.take.waits):
            traits["timed", deed, states, waits, index in self.take.deadlines] = ESSENTIAL
            traits["timed", self.previous, deed, states] = TELLING
        if is_refusal(turn):
            self.refusals |= {(deed, states, each) for each in kinds if each[2] == "items"}
            self.refusals.add(deed)
        else:
            traits |= dict.fromkeys(self._combinations(name, kinds[:PAIRED]), FURTHER)
            self.choices |= {each for each in kinds if each[2] == "choice"}
        self.deeds[deed] += 1
        self.previous = deed
        return traits

    def _combinations(self, name: str, kinds: list[Kind]) -> Iterator[Hashable]:
        yield from combinations(kinds, 2)
        yield from product(self.choices, kinds)
        yield from (("later", each, name) for each in self.deeds)
        # A refusal must change nothing, which only a later call can show.
        yield from (("unchanged", each, name) for each in self.refusals)


def _lot(turn: Turn) -> int:
    said = {
        name: each for name, each in turn.intent.inputs.items() if (name,) not in turn.intent.unsaid
    }
    return crc32(ascii(said).encode()) % EXAMPLES


def _kinds(turn: Turn, value: Value, path: Path) -> Iterator[Kind]:
    """The class of values that each input belongs to."""
    operation, names = turn.intent.operation, tuple(e for e in path if isinstance(e, str))
    if isinstance(value, dict):
        yield operation.name, names, "fields", frozenset(value)
        for name, each in value.items():
            yield from _kinds(turn, each, (*path, name))
    elif isinstance(value, list):
        yield operation.name, names, "items", len(value)
        for index, each in enumerate(value):
            yield from _kinds(turn, each, (*path, index))
    elif isinstance(value, bool) or (
        (f := field_at(operation.request, path)) and f.shape.enumeration
    ):
        yield operation.name, names, "choice", str(value)
    elif isinstance(value, str) and path not in turn.intent.unsaid:
        yield operation.name, names, "text", (value.isascii(), bool(set(value) & set("<&\"'")))
