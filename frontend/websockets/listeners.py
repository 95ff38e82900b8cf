"""Who may open a websocket, and for how long it stays open."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from random import uniform
from time import time
from typing import Any, TypeVar, cast

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import connection
from django.db.models import Exists
from django.http.request import split_domain_port, validate_host
from django.utils import timezone

from frontend.websockets.tickets import VISITOR, holder_of
from portal.accounts.models import Membership, User
from portal.accounts.sign_in import rights_topic
from portal.live import Topic, group_of

RECHECK_SECONDS = 60  # for a change of rights whose announcement is lost
TRY_AGAIN, WITHDRAWN = 4000, 4001

Result = TypeVar("Result")
logger = logging.getLogger(__name__)


async def ask_database(read: Callable[..., Result], *arguments: Any) -> Result:
    """On the one thread that all sockets share, whose connection is kept until it fails."""

    def asking() -> Result:
        result = read(*arguments)
        connection.close_at = None
        return result

    return cast(Result, await database_sync_to_async(asking)())


class Listener(AsyncJsonWebsocketConsumer):  # type: ignore[misc]
    """Refuses, unless a subclass admits. Closes once its reader's rights are no longer the same."""

    holder: str | None = None
    _groups: frozenset[str] = frozenset()
    _guarding: asyncio.Task[None] | None = None

    async def connect(self) -> None:
        """Answers as for a page that does not exist."""
        if "websocket.http.response" not in self.scope.get("extensions", {}):
            await self.close()
            return
        await self.base_send({"type": "websocket.http.response.start", "status": 404})
        await self.base_send({"type": "websocket.http.response.body", "body": b""})

    async def dispatch(self, message: dict[str, Any]) -> None:
        """Channels would first queue for the one thread on which all sockets use the database."""
        await (self.changed if message["type"] == "changed" else super().dispatch)(message)

    async def receive(self, *_: Any, **__: Any) -> None:
        """Pages only listen."""

    async def identify(self) -> bool:
        """Whether one of the portal's own pages is asking. Sets `holder`."""
        if not self._from_own_page():
            return False
        self._doubt = asyncio.Event()
        if isinstance(user := self.scope["user"], User):
            await self._join(rights_topic(user.id))  # first, so that no change goes unheard
        self.holder = await self._current_holder()
        return self.holder is not None

    async def admit(self, *topics: Topic, until: float = float("inf")) -> None:
        await self._join(*topics)
        await self.accept()
        self._guarding = asyncio.create_task(self._guard(until))

    async def disconnect(self, code: int) -> None:
        if self._guarding:
            self._guarding.cancel()
        for group in self._groups:
            await self.channel_layer.group_discard(group, self.channel_name)

    async def changed(self, event: dict[str, Any]) -> None:
        if event["topic"] == rights_topic(self.scope["user"].id):
            self._doubt.set()
        elif self._guarding and not self._guarding.done():
            await self.hear(event["topic"])

    async def hear(self, topic: str) -> None:
        """One of the topics that it was admitted to has changed."""

    async def _join(self, *topics: Topic) -> None:
        self._groups |= (groups := set(map(group_of, topics)))
        for group in groups:
            await self.channel_layer.group_add(group, self.channel_name)

    async def _guard(self, until: float) -> None:
        try:
            while (left := until - time()) > 0:
                with suppress(TimeoutError):
                    async with asyncio.timeout(min(left, RECHECK_SECONDS * uniform(0.75, 1))):
                        await self._doubt.wait()
                self._doubt.clear()
                if await self._current_holder() != self.holder:
                    break
        except Exception as error:
            logger.warning("A socket was closed, since its rights are unknown: %r", error)
            await self.close(TRY_AGAIN)
        else:
            await self.close(WITHDRAWN)

    async def _current_holder(self) -> str | None:
        if not isinstance(user := self.scope["user"], User):
            return VISITOR
        return await ask_database(_holder_in, self.scope["session"].session_key, user)

    def _from_own_page(self) -> bool:
        """Browsers send cookies with a socket whichever site opens it."""
        headers = {name: value.decode("latin-1") for name, value in self.scope["headers"]}
        origin, host = headers.get(b"origin", ""), headers.get(b"host", "")
        is_ours = validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
        schemes = ["https"] if settings.SESSION_COOKIE_SECURE else ["https", "http"]
        return origin in [settings.PORTAL_URL, *(f"{each}://{host}" for each in schemes if is_ours)]


def _holder_in(session_key: str, user: User) -> str | None:
    """Nothing once the session has ended, the password has changed or the account is closed."""
    session = Session.objects.filter(session_key=session_key, expire_date__gt=timezone.now())
    memberships = Membership.objects.select_related("user").filter(
        Exists(session), user=user, user__is_active=True, user__password=user.password
    )
    membership = memberships.order_by("chosen_at").last()
    return holder_of(session_key, membership) if membership else None
