"""All paths of a component, and of the graph with those in it. Loops are bounded."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, TypeAlias, TypeVar

from certification.engine.selection.applications.model import Application, Component, Link
from registry.descriptions.expressions.nodes import TRUE
from registry.descriptions.model.protocol import Edge
from registry.descriptions.problems import Place, SpecificationError

MOST_PATHS = 2_000
LONGEST_PATH = 200
Arc = TypeVar("Arc", bound=Edge | Link)


class Visit(NamedTuple):
    """One path of a component. Only after a complete one does the application go on."""

    component: Component
    edges: tuple[Edge, ...]
    is_complete: bool


Path: TypeAlias = tuple[Link | Visit, ...]


def component_paths(application: Application, name: str) -> list[Visit]:
    """Each ends in a final state, where nothing leads on, or as it closes a loop."""
    component = application.components[name]
    protocol, visits = component.protocol, []
    walks = _walks(protocol.initial, protocol.edges_from, application.loops, (), ())
    for edges, has_looped in _limited(walks, protocol.place):
        last = edges[-1]
        is_back = not protocol.final and last.target == protocol.initial
        is_end = last.target in protocol.final or not protocol.edges_from(last.target)
        if is_end or has_looped:
            is_done = last.target in protocol.final if protocol.final else is_end or is_back
            visits.append(
                Visit(component, edges, is_done and not (is_back and last.transition.fault))
            )
    return sorted(visits, key=lambda each: len(each.edges))


def graph_paths(application: Application) -> list[Path]:
    """Each is one request: from the start until it is back there, or can go no further."""
    visits = {name: component_paths(application, name) for name in application.components}

    def onward(node: str) -> list[Link]:
        return [] if node == application.start else application.leaving(node)

    routes = (
        (first, *rest)
        for first in application.leaving(application.start)
        for rest, _ in [
            ((), False),
            *_limited(_walks(first.target, onward, application.loops, (), ()), application.place),
        ]
    )
    found = (path for each in routes for path in _filled(each, visits, not onward(each[-1].target)))
    return _limited(found, application.place)


def _walks(
    node: str,
    leaving: Callable[[str], Sequence[Arc]],
    loops: int,
    taken: tuple[Arc, ...],
    seen: tuple[str, ...],
) -> Iterator[tuple[tuple[Arc, ...], bool]]:
    """Every walk that returns to an earlier node at most `loops` times, and whether it just has."""
    seen = (*seen, node)
    for arc in leaving(node) if len(taken) < LONGEST_PATH else ():
        closes = arc.target in seen
        if loops >= closes:
            yield (*taken, arc), closes
            before = seen[: seen.index(arc.target)] if closes else seen
            yield from _walks(arc.target, leaving, loops - closes, (*taken, arc), before)


def _filled(
    links: tuple[Link, ...], visits: dict[str, list[Visit]], is_end: bool
) -> Iterator[Path]:
    """The paths that take just these links: all but the last visit are complete."""
    link, rest = links[0], links[1:]
    if not rest and link.target not in visits:
        yield from [(link,)] * is_end
    elif not rest:
        yield from ((link, each) for each in visits[link.target] if is_end or not each.is_complete)
    elif link.target not in visits:
        yield from ((link, *tail) for tail in _filled(rest, visits, is_end))
    else:
        complete = [each for each in visits[link.target] if each.is_complete]
        for tail in _filled(rest, visits, is_end) if complete else ():
            yield from ((link, each, *tail) for each in complete)


Found = TypeVar("Found")


def _limited(found: Iterator[Found], place: Place) -> list[Found]:
    if len(listed := list(islice(found, MOST_PATHS + 1))) > MOST_PATHS:
        message = f"this has more than {MOST_PATHS:,} paths. Lower 'loops', or split it up."
        raise SpecificationError.at(place, message)
    return listed


def told(path: Path) -> str:
    """In the paper's notation: `<action; constraint; resets>` for each move."""
    parts: list[str] = []
    for before, leg in zip((None, *path), path, strict=False):
        if isinstance(leg, Visit):
            parts += map(_told_edge, leg.edges)
        else:
            sign = "!" if isinstance(before, Visit) else "?"
            parts.append(_move(sign + leg.action, " and ".join(map(str, leg.when)), leg.reset))
    return ".".join(parts)


def _told_edge(edge: Edge) -> str:
    each = edge.transition
    guard = "" if each.pre is TRUE else str(each.pre)
    if each.call is None:
        return _move(f"wait {each.after:g} s", guard, each.reset)
    nodes = (each.post, *each.set.values())
    read = (str(r.path[-1]) for n in nodes for r in n.references if r.root == "result" and r.path)
    answer = each.fault or ", ".join(dict.fromkeys(read)) or "ok"
    return f"{_move(f'?{each.call}', guard, ())}.{_move(f'!{answer}', '', each.reset)}"


def _move(action: str, constraint: str, reset: tuple[str, ...]) -> str:
    return f"<{action}; {constraint or '-'}; {', '.join(f'{each}=0' for each in reset) or '-'}>"
