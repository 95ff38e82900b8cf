"""Sorts a client's calls into conversations."""

from collections.abc import Iterator
from urllib.parse import unquote

from certification.engine.conversations.turns import Turn
from certification.engine.identifiers.fields import field_name, is_id_field, scalars
from certification.engine.identifiers.names import in_path
from certification.engine.recording.drafting import SHORTEST_IN_HEADER
from certification.engine.recording.takes import Take, answer_of
from certification.engine.reproducers.links import uses_of
from registry.descriptions.graphs import reached
from registry.descriptions.wording import clipped, printable

CASE_HEADER = "audition-case"
PAUSES = (0.5, 10)  # seconds; a shorter one is the client's own work, and a longer one a person's
LONGEST_NAME = 200


def takes_of(turns: list[Turn]) -> list[Take]:
    """A call belongs to the case that it names, or else with the calls that it depends on."""
    needs = list(_needs(turns))
    labels = [printable(unquote(_header(each, CASE_HEADER))).strip() for each in turns]
    leaders = list(range(len(turns)))

    def leader(index: int) -> int:
        while leaders[index] != index:
            leaders[index] = leaders[leaders[index]]
            index = leaders[index]
        return index

    for index, needed in enumerate(needs):
        for other in (each for each in needed if not (labels[index] or labels[each])):
            leaders[leader(index)] = leader(other)
    groups: dict[str | int, list[int]] = {}
    for index, label in enumerate(labels):
        groups.setdefault(label or leader(index), []).append(index)
    takes: dict[str, Take] = {}
    for key, members in groups.items():
        # A named case also gets the calls of a fixture, such as a log-in, that came before it.
        with_needs = sorted(reached(members, needs.__getitem__))
        take = _take(turns, with_needs, key if isinstance(key, str) else "")
        calls = [(each.intent.operation.name, each.intent.inputs) for each in take.turns]
        is_safe = all(each.intent.operation.safe for each in take.turns)
        said = [answer_of(each).result for each in take.turns]
        takes.setdefault(repr((take.name, calls, said) if is_safe else key), take)
    return list(takes.values())


def _needs(turns: list[Turn]) -> Iterator[set[int]]:
    """For each call, those that gave it an id, a token or a cookie, or made what it names."""
    givers: dict[str, int] = {}
    makers: dict[tuple[str, str], int] = {}
    for index, (turn, used) in enumerate(zip(turns, uses_of(turns, located=True), strict=True)):
        words = {
            w
            for name, text in turn.request.header_pairs
            if name != CASE_HEADER
            for w in text.replace(";", " ").split()
        }
        needed = {link.index for link in used.values()} | {givers[e] for e in words if e in givers}
        operation = turn.intent.operation
        keys = [
            (field_name(path), text)
            for path, text in scalars(turn.intent.inputs)
            if path not in used and (is_id_field(path) or path[0] in in_path(operation))
        ]
        yield needed | {makers[each] for each in keys if each in makers}
        if not operation.safe:
            makers |= dict.fromkeys(keys, index)
            for path, text in scalars(answer_of(turn).result):
                if len(text) >= SHORTEST_IN_HEADER and path:
                    givers.setdefault(text, index)
        for name, text in turn.response.headers:
            if name.lower() == "set-cookie":
                givers.setdefault(text.partition(";")[0], index)


def _take(turns: list[Turn], members: list[int], name: str) -> Take:
    take = Take(turns=[turns[each] for each in members], name=clipped(name, LONGEST_NAME))
    for place, index in enumerate(members):
        if place and members[place - 1] == index - 1:
            pause = turns[index].response.sent - turns[index - 1].response.received
            if PAUSES[0] <= pause <= PAUSES[1]:
                take.waits[place] = round(pause + 0.05, 1)
    return take


def _header(turn: Turn, name: str) -> str:
    return next((value for key, value in turn.request.header_pairs if key == name), "")
