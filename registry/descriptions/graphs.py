"""The one search of a graph that asks only what can be reached."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

Vertex = TypeVar("Vertex", bound=Hashable)


def reached(
    starts: Iterable[Vertex], neighbours: Callable[[Vertex], Iterable[Vertex]]
) -> frozenset[Vertex]:
    """With the starts themselves."""
    found = set(starts)
    waiting = list(found)
    while waiting:
        fresh = set(neighbours(waiting.pop())) - found
        found |= fresh
        waiting += fresh
    return frozenset(found)
