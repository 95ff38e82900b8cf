"""Pages of lists that may be very long, for the pages and the API alike."""

from functools import cached_property
from operator import attrgetter
from typing import Any

from django.core.exceptions import ValidationError
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from rest_framework.exceptions import NotFound
from rest_framework.pagination import CursorPagination, PageNumberPagination

LONG = 1000  # rows
PAGES_AHEAD = 20


class Pages(Paginator[Any]):
    """In a long list it finds a page's ids first, so the rows before it are not read or joined."""

    def page(self, number: int | str) -> Page[Any]:
        page, rows = super().page(number), self.object_list
        if self.count > LONG and isinstance(rows, QuerySet) and not rows.query.values_select:
            ids = rows.values_list("pk", flat=True)[page.start_index() - 1 : page.end_index()]
            found = rows.order_by().in_bulk(ordered := list(ids))
            page.object_list = [found[each] for each in ordered if each in found]
        return page


class LogPages(Pages):
    """A log has no end worth counting to, so this looks only a little beyond the page asked for."""

    def __init__(self, rows: QuerySet[Any], size: int, asked: str) -> None:
        super().__init__(rows, size)
        number = int(asked) if asked.isdecimal() and len(asked) < 10 else 1
        self._in_sight, self._most = rows.values("pk"), (number + PAGES_AHEAD) * size

    @cached_property
    def count(self) -> int:
        return self._in_sight[: self._most].count()

    @property
    def goes_on(self) -> bool:
        return self.count == self._most


class Numbered(PageNumberPagination):
    django_paginator_class = Pages


class Newest(CursorPagination):
    """For a log. It has no count, and a page costs the same however far back it lies."""

    def paginate_queryset(self, queryset: Any, request: Any, view: Any = None) -> list[Any] | None:
        """DRF hands a cursor's position to the query unchecked."""
        if cursor := self.decode_cursor(request):
            [order] = self.get_ordering(request, queryset, view)
            try:
                queryset.model._meta.get_field(order.lstrip("-")).to_python(cursor.position)
            except ValidationError as error:
                raise NotFound(self.invalid_cursor_message) from error
        return super().paginate_queryset(queryset, request, view)

    def get_ordering(self, request: Any, queryset: Any, view: Any) -> tuple[str, ...]:
        return tuple(queryset.model._meta.ordering[:1])


class Merged:
    """As much of a queryset as `Newest` needs, for rows that are in any of several.

    An index finds the newest few of each part, where `OR` would have every row read.
    """

    def __init__(self, *parts: QuerySet[Any]) -> None:
        self._parts, self.model = parts, parts[0].model

    def filter(self, **conditions: Any) -> "Merged":
        return Merged(*(each.filter(**conditions) for each in self._parts))

    def order_by(self, field: str) -> "Merged":
        """Rows of one moment keep their order, as the cursor's offset assumes."""
        tie = "-pk" if field.startswith("-") else "pk"
        return Merged(*(each.order_by(field, tie) for each in self._parts))

    def __getitem__(self, wanted: slice) -> list[Any]:
        rows = {row for part in self._parts for row in part[: wanted.stop]}
        order = [str(each) for each in self._parts[0].query.order_by]
        key = attrgetter(*(each.lstrip("-") for each in order))
        return sorted(rows, key=key, reverse=order[0].startswith("-"))[wanted]
