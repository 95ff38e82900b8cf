"""The websockets behind live pages."""

import asyncio
import logging
from urllib.parse import parse_qs
from uuid import UUID

from django.urls import path, re_path

from certification.runs.models import State
from certification.runs.queue import runs_visible_to
from frontend.display.run_page import may_act_on
from frontend.websockets.listeners import TRY_AGAIN, WITHDRAWN, Listener, ask_database
from frontend.websockets.run_feeds import Feed, news, parties_to, watching
from frontend.websockets.tickets import VISITOR, read_ticket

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

    _feed: Feed | None = None
    _telling: asyncio.Task[None] | None = None

    async def connect(self) -> None:
        self._run_id: UUID = self.scope["url_route"]["kwargs"]["run_id"]
        if not (await self.identify() and await ask_database(self._clear)):
            await super().connect()
            return
        await self.admit(self._run_id)
        self._telling = asyncio.create_task(self._tell())

    async def disconnect(self, code: int) -> None:
        if self._telling:
            self._telling.cancel()
        await super().disconnect(code)

    async def hear(self, topic: str) -> None:
        if self._feed:
            self._feed.wake()

    async def _tell(self) -> None:
        try:
            with watching(self._run_id, self._may_act) as self._feed:
                code = await self._relay(self._feed)
        except Exception as error:
            logger.warning("The socket of run %s was closed: %r", self._run_id, error)
            code = TRY_AGAIN
        await self.close(code)

    async def _relay(self, feed: Feed) -> int | None:
        """Gives the code with which to close."""
        given: dict[str, str] = {}
        async for page, parties in feed.pictures():
            if parties != self._parties and not await ask_database(self._clear):
                return WITHDRAWN
            changes = news(page, given)
            if changes["parts"] or changes["findings"]:
                await self.send_json(changes)
            if page["state"] == State.FINISHED:
                return None
        return TRY_AGAIN

    def _clear(self) -> bool:
        """Whether the reader may see the run. That holds while its parties are the same."""
        if run := runs_visible_to(self.scope["user"]).filter(id=self._run_id).first():
            self._may_act, self._parties = may_act_on(run, self.scope["user"]), parties_to(run)
        return run is not None


routes = [
    path("ws/live/", PageSocket.as_asgi()),
    path("ws/runs/<uuid:run_id>/", RunSocket.as_asgi()),
    re_path("", Listener.as_asgi()),
]
