"""Tells open pages that a row has changed. They read what changed from the database."""

import asyncio
import logging
from functools import cache, partial
from threading import Thread
from uuid import UUID

from channels.layers import get_channel_layer
from django.db import transaction

SEND_SECONDS = 1

# The id of a row, or a word for a public list, such as "directory".
Topic = UUID | str

logger = logging.getLogger(__name__)


def group_of(topic: Topic) -> str:
    return f"live.{topic}"


def announce(*topics: Topic) -> None:
    transaction.on_commit(partial(_hand_over, topics))


def _hand_over(topics: tuple[Topic, ...]) -> None:
    asyncio.run_coroutine_threadsafe(_send(topics), _loop()).result()


@cache
def _loop() -> asyncio.AbstractEventLoop:
    """The layer has a connection for each loop, and `async_to_sync` makes a loop for each call."""
    loop = asyncio.new_event_loop()
    Thread(target=loop.run_forever, name="Announcer", daemon=True).start()
    return loop


async def _send(topics: tuple[Topic, ...]) -> None:
    try:
        async with asyncio.timeout(SEND_SECONDS):
            for topic in topics:
                news = {"type": "changed", "topic": str(topic)}
                await get_channel_layer().group_send(group_of(topic), news)
    except Exception as error:  # pages also look for themselves, so the sender need not care
        logger.warning("Open pages were not told of %s: %r", topics, error)
