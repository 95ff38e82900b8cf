"""The websockets behind live pages."""

import asyncio
import logging
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qs
from uuid import UUID

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.conf import settings
from django.urls import path, re_path

from certification.runs.models import State
from certification.runs.queue import runs_visible_to
from frontend.live import topic_of
from frontend.run_page import RunPage, may_act_on
from portal.live import group_of

LOOK_SECONDS = 3  # a lost announcement delays the page by no more than this
TRY_AGAIN = 4000
MOST_TOPICS = 50

logger = logging.getLogger(__name__)


class Refusal(AsyncJsonWebsocketConsumer):  # type: ignore[misc]
    async def connect(self) -> None:
        """Answers as for a page that does not exist."""
        if "websocket.http.response" not in self.scope.get("extensions", {}):
            await self.close()
            return
        await self.base_send({"type": "websocket.http.response.start", "status": 404})
        await self.base_send({"type": "websocket.http.response.body", "body": b""})

    async def receive(self, *_: Any, **__: Any) -> None:
        """Pages only listen."""

    def _from_own_page(self) -> bool:
        """Browsers send cookies with a socket whichever site opens it."""
        headers: dict[bytes, str] = {
            name: value.decode("latin-1") for name, value in self.scope["headers"]
        }
        origin = headers.get(b"origin", "")
        return origin == settings.PORTAL_URL or origin.partition("://")[2] == headers.get(b"host")


class PageSocket(Refusal):
    """Names each topic that has changed, and no more. The page then asks for itself again."""

    _topics: frozenset[str] = frozenset()

    async def connect(self) -> None:
        tickets = parse_qs(self.scope["query_string"].decode("latin-1")).get("ticket", [])
        topics = [topic_of(ticket) for ticket in tickets[:MOST_TOPICS]]
        if not (self._from_own_page() and topics and all(topics)):
            await super().connect()
            return
        self._topics = frozenset(filter(None, topics))
        for topic in self._topics:
            await self.channel_layer.group_add(group_of(topic), self.channel_name)
        await self.accept()

    async def disconnect(self, code: int) -> None:
        for topic in self._topics:
            await self.channel_layer.group_discard(group_of(topic), self.channel_name)

    async def changed(self, event: dict[str, Any]) -> None:
        await self.send(event["topic"])


class RunSocket(Refusal):
    """Sends everything about a run first, and then what changes."""

    _page: RunPage | None = None
    _telling: asyncio.Task[None] | None = None

    async def connect(self) -> None:
        self._run_id: UUID = self.scope["url_route"]["kwargs"]["run_id"]
        self._changed = asyncio.Event()
        if not self._from_own_page() or not (first := await self._changes()):
            await super().connect()
            return
        await self.channel_layer.group_add(group_of(self._run_id), self.channel_name)
        await self.accept()
        self._changed.set()  # the run may have moved on before the group was joined
        self._telling = asyncio.create_task(self._tell(first))

    async def disconnect(self, code: int) -> None:
        if self._telling:
            self._telling.cancel()
            await self.channel_layer.group_discard(group_of(self._run_id), self.channel_name)

    async def changed(self, _event: dict[str, Any]) -> None:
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
    re_path("", Refusal.as_asgi()),
]
