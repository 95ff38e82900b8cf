"""Reads and renders a run once for all the sockets that watch it."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple
from uuid import UUID

from certification.runs.models import Run
from frontend.display.run_page import RunPage
from frontend.websockets.listeners import ask_database

LOOK_SECONDS = 3  # in case an announcement was lost, or the queue has moved
REST_SECONDS = 0.05

logger = logging.getLogger(__name__)
_unprompted = asyncio.Lock()


class Picture(NamedTuple):
    """The whole `page`, in the form of `RunPage.changes`, and who were its `parties` then."""

    page: dict[str, Any]
    parties: frozenset[UUID]


class Feed:
    def __init__(self, run_id: UUID, may_act: bool) -> None:
        self.watchers = 0
        self._run_id, self._page = run_id, RunPage(may_act)
        self._picture: Picture | None = None
        self._woken, self._looked = asyncio.Event(), asyncio.Event()
        self.looking = asyncio.create_task(self._keep_looking())

    def wake(self) -> None:
        self._woken.set()

    async def pictures(self) -> AsyncIterator[Picture]:
        """A slow reader skips to the latest. Ends if the run can no longer be read."""
        while not self.looking.done():
            looked = self._looked
            if self._picture:
                yield self._picture
            await looked.wait()

    async def _keep_looking(self) -> None:
        try:
            while True:
                self._woken.clear()
                self._picture = await ask_database(self._read)
                looked, self._looked = self._looked, asyncio.Event()
                looked.set()
                await self._next_turn()
        except Exception as error:
            logger.warning("The sockets of run %s were closed: %r", self._run_id, error)
        finally:
            self._looked.set()

    async def _next_turn(self) -> None:
        timer = asyncio.create_task(self._wake_unprompted())
        try:
            await self._woken.wait()
        finally:
            timer.cancel()

    async def _wake_unprompted(self) -> None:
        """One feed at a time, so that however many are idle, those with news are not held up."""
        await asyncio.sleep(LOOK_SECONDS)
        async with _unprompted:
            await asyncio.sleep(REST_SECONDS)
        self.wake()

    def _read(self) -> Picture:
        run = Run.objects.select_related("service").get(id=self._run_id)
        page = self._page.changes(run)
        if self._picture:
            page |= {key: self._picture.page[key] | page[key] for key in ("parts", "findings")}
        return Picture(page, parties_to(run))


_feeds: dict[tuple[UUID, bool], Feed] = {}


@contextmanager
def watching(run_id: UUID, may_act: bool) -> Iterator[Feed]:
    key = run_id, may_act
    if not (feed := _feeds.get(key)) or feed.looking.done():
        feed = _feeds[key] = Feed(run_id, may_act)
    feed.watchers += 1
    try:
        yield feed
    finally:
        feed.watchers -= 1
        if not feed.watchers:
            feed.looking.cancel()
            if _feeds.get(key) is feed:
                del _feeds[key]


def parties_to(run: Run) -> frozenset[UUID]:
    return frozenset([run.organisation_id, *run.readers.values_list("id", flat=True)])


def news(page: dict[str, Any], given: dict[str, str]) -> dict[str, Any]:
    """Of the page, what differs from the HTML that a reader was `given`, which is then updated."""
    shown = {name: page["findings"][name] for name in page["order"] if name in page["findings"]}
    parts, findings = (
        {name: html for name, html in each.items() if given.get(name) != html}
        for each in (page["parts"], shown)
    )
    given.update(parts | findings)
    return page | {"parts": parts, "findings": findings}
