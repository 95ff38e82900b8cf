"""The websockets behind live pages."""

import asyncio
import logging
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qs
from uuid import UUID

from channels.db import database_sync_to_async
from django.urls import path, re_path

from certification.runs.models import State
from certification.runs.queue import runs_visible_to
from frontend.listeners import TRY_AGAIN, Listener
from frontend.live import VISITOR, read_ticket
from frontend.run_page import RunPage, may_act_on

LOOK_SECONDS = 3  # a lost announcement delays the page by no more than this
MOST_TOPICS = 50

logger = logging.getLogger(__name__)


class PageSocket(Listener):
    """Names each topic that has changed, and no more. The page then asks for itself again."""

    async def connect(self) -> None:
        given = parse_qs(self.scope["query_string"].decode("latin-1")).get("ticket", [])
        if given and await self.identify():
            tickets = [read_ticket(each, self.holder or VISITOR) for each in given[:MOST_TOPICS]]
            if any(tickets):
                topics, ends = zip(*filter(None, tickets), strict=True)
                await self.admit(*topics, until=min(ends))
                return
        await super().connect()

    async def hear(self, topic: str) -> None:
        await self.send(topic)


class RunSocket(Listener):
    """Sends everything about a run first, and then what changes."""

    _page: RunPage | None = None
    _telling: asyncio.Task[None] | None = None

    async def connect(self) -> None:
        self._run_id: UUID = self.scope["url_route"]["kwargs"]["run_id"]
        self._changed = asyncio.Event()
        if not await self.identify() or not (first := await self._changes()):
            await super().connect()
            return
        await self.admit(self._run_id)
        self._changed.set()  # the run may have moved on before the group was joined
        self._telling = asyncio.create_task(self._tell(first))

    async def disconnect(self, code: int) -> None:
        if self._telling:
            self._telling.cancel()
        await super().disconnect(code)

    async def hear(self, topic: str) -> None:
        self._changed.set()

    async def _tell(self, changes: dict[str, Any] | None) -> None:
        try:
            while changes:
                if changes["parts"] or changes["findings"]:
                    await self.send_json(changes)
                if changes["state"] == State.FINISHED:
                    break
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._changed.wait(), LOOK_SECONDS)
                self._changed.clear()
                changes = await self._changes()
        except Exception as error:
            logger.warning("The socket of run %s was closed: %r", self._run_id, error)
            await self.close(TRY_AGAIN)
        else:
            await self.close()

    async def _changes(self) -> dict[str, Any] | None:
        def read() -> dict[str, Any] | None:
            run = runs_visible_to(self.scope["user"]).filter(id=self._run_id).first()
            if run and not self._page:
                self._page = RunPage(may_act_on(run, self.scope["user"]))
            return self._page.changes(run) if run and self._page else None

        changes: dict[str, Any] | None = await database_sync_to_async(read)()
        return changes


routes = [
    path("ws/live/", PageSocket.as_asgi()),
    path("ws/runs/<uuid:run_id>/", RunSocket.as_asgi()),
    re_path("", Listener.as_asgi()),
]
