"""The channel layer of the embedded deployment."""

import asyncio
from time import monotonic
from typing import Any

from channels.layers import InMemoryChannelLayer

CLEAN_SECONDS = 10


class ThreadSafeLayer(InMemoryChannelLayer):  # type: ignore[misc]
    """Hands what worker threads send to the web server's loop, which owns the queues."""

    _loop: asyncio.AbstractEventLoop | None = None
    _clean_at = 0.0

    async def group_add(self, group: str, channel: str) -> None:
        self._loop = asyncio.get_running_loop()
        await super().group_add(group, channel)

    async def group_send(self, group: str, message: dict[str, Any]) -> None:
        if self._loop and self._loop.is_running():
            asyncio.run_coroutine_threadsafe(super().group_send(group, message), self._loop)

    def _clean_expired(self) -> None:
        """Channels would walk every channel and group for each message that any socket hears."""
        if monotonic() > self._clean_at:
            self._clean_at = monotonic() + CLEAN_SECONDS
            super()._clean_expired()
