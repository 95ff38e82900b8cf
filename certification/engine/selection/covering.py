"""The fewest sets that cover what all of them do, and an order that covers most soonest."""

from collections.abc import Hashable, Sequence

MOST_BRANCHES = 20_000


def masks_of(sets: Sequence[set[Hashable]]) -> list[int]:
    """Each set as the bits of a number."""
    bits: dict[Hashable, int] = {}
    return [sum(bits.setdefault(item, 1 << len(bits)) for item in each) for each in sets]


def smallest_cover(masks: Sequence[int], costs: Sequence[int]) -> tuple[list[int], bool]:
    """Indexes, and whether no smaller cover can exist. Among equally few, the cheapest."""
    holders: dict[int, list[int]] = {}
    for index in _undominated(masks, costs):
        for bit in range(masks[index].bit_length()):
            if masks[index] >> bit & 1:
                holders.setdefault(1 << bit, []).append(index)
    rarest = sorted(holders, key=lambda bit: len(holders[bit]))
    best = [index for index, gain in by_gain(masks, costs, range(len(masks))) if gain]
    widest = max((each.bit_count() for each in masks), default=1) or 1
    waiting: list[tuple[list[int], int]] = [([], sum(holders))]
    for _ in range(MOST_BRANCHES):
        if not waiting:
            break
        chosen, missing = waiting.pop()
        least = len(chosen) - missing.bit_count() // -widest
        if (least, sum(costs[i] for i in chosen)) >= (len(best), sum(costs[i] for i in best)):
            continue
        if not missing:
            best = chosen
            continue
        options = holders[next(bit for bit in rarest if bit & missing)]
        for index in sorted(options, key=lambda i: (masks[i] & missing).bit_count()):
            waiting.append(([*chosen, index], missing & ~masks[index]))
    return sorted(best), not waiting


def by_gain(
    masks: Sequence[int], costs: Sequence[int], indexes: Sequence[int], covered: int = 0
) -> list[tuple[int, int]]:
    """Each next is the one that adds most for its cost. Gives it with how much it adds."""
    left, found = list(indexes), []
    while left:
        gains = {index: (masks[index] & ~covered).bit_count() for index in left}
        best = max(left, key=lambda index: gains[index] / max(costs[index], 1))
        if not gains[best]:
            break
        left.remove(best)
        found.append((best, gains[best]))
        covered |= masks[best]
    return found + [(index, 0) for index in sorted(left, key=lambda i: -masks[i].bit_count())]


def _undominated(masks: Sequence[int], costs: Sequence[int]) -> list[int]:
    kept: list[int] = []
    for index in sorted(range(len(masks)), key=lambda i: (-masks[i].bit_count(), costs[i])):
        if not any(masks[index] & ~masks[k] == 0 and costs[k] <= costs[index] for k in kept):
            kept.append(index)
    return kept
