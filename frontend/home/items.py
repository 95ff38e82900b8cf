"""What a role's part of the home page is made of."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from django.db.models import QuerySet
from django.urls import reverse

from certification.alerts.models import Notice
from portal.accounts.models import Organisation

MOST_OF_A_KIND = 5


@dataclass(frozen=True)
class Todo:
    title: str
    detail: str
    action: str
    url: str
    urgency: Literal["urgent", "waiting", "next"] = "next"  # waiting: someone waits for you


@dataclass(frozen=True)
class Figure:
    label: str
    count: int
    url: str


@dataclass(frozen=True)
class Step:
    title: str
    detail: str
    url: str
    is_done: bool


@dataclass(frozen=True)
class Desk:
    role: str
    figures: list[Figure]
    todos: list[Todo]
    checklist: list[Step]  # of a first run

    @property
    def next_step(self) -> Step | None:
        """None once the last is done, by whatever way."""
        if self.checklist[-1].is_done:
            return None
        return next(step for step in self.checklist if not step.is_done)

    @property
    def steps_done(self) -> int:
        return sum(step.is_done for step in self.checklist)


def first_few(
    rows: QuerySet[Any], todo: Callable[[Any], Todo], more: str, url: str
) -> Iterator[Todo]:
    """If there are others, the last one says `more` and leads to the `url` that lists them."""
    found = list(rows[: MOST_OF_A_KIND + 1])
    yield from map(todo, found[:MOST_OF_A_KIND])
    if len(found) > MOST_OF_A_KIND:
        yield Todo(more, "", "See all", url)


def alerts(organisation: Organisation, **about: Any) -> Iterator[Todo]:
    notices = organisation.notices.pressing().filter(**about)
    return first_few(notices, _alert, "More alerts are open", reverse("alerts"))


def _alert(notice: Notice) -> Todo:
    alert = notice.alert
    return Todo(str(alert), alert.reason, "See the alert", alert.get_absolute_url(), "urgent")
