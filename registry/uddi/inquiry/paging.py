"""Answers a `find_` call with one page of its matches."""

from collections.abc import Callable
from dataclasses import dataclass

from django.db.models import QuerySet

from registry.uddi.inquiry.criteria import MOST_LISTED
from registry.uddi.models import Entry
from registry.uddi.wire.elements import Element, U

MOST_ROWS = 500
# Counting every match of a broad question would cost more than answering it.
COUNTED_AHEAD = 200


@dataclass(frozen=True)
class Page:
    """Without a `total`, more follow than were counted."""

    entries: list[Entry]
    head: int
    total: int | None

    def answer(self, name: str, content: Callable[[list[Entry]], list[Element]]) -> Element:
        if self.total is None:
            return U(name, *content(self.entries), truncated="true")
        description = U.listDescription(
            U.includeCount(str(len(self.entries))),
            U.actualCount(str(self.total)),
            U.listHead(str(self.head)),
        )
        return U(name, description, *content(self.entries))


def page_of(call: Element, matches: QuerySet[Entry]) -> Page:
    head = max(int(call.get("listHead", 1)), 1)
    size = min(max(int(call.get("maxRows", MOST_ROWS)), 0), MOST_ROWS)
    rows, reach = slice(head - 1, head - 1 + size), head + size + COUNTED_AHEAD
    counted = list(matches.order_by().values_list("id", flat=True)[:reach])
    total = len(counted) if len(counted) < reach else None
    if total is not None and total <= MOST_LISTED:
        # Few matches are sorted. Walking all entries in order would pass too many others.
        return Page(list(matches.filter(id__in=counted)[rows]), head, total)
    ids = list(matches.values_list("id", flat=True)[rows])
    found = Entry.objects.in_bulk(ids)
    return Page([found[each] for each in ids if each in found], head, total)
