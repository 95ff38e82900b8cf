"""Tells open pages that a run has changed. They read what changed from the database."""

import asyncio
import logging
from functools import partial
from uuid import UUID

from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from django.db import transaction

SEND_SECONDS = 1

logger = logging.getLogger(__name__)


def group_of(run_id: UUID) -> str:
    return f"run.{run_id}"


def announce(run_id: UUID) -> None:
    transaction.on_commit(partial(async_to_sync(_send), run_id))


async def _send(run_id: UUID) -> None:
    try:
        async with asyncio.timeout(SEND_SECONDS):
            await get_channel_layer().group_send(group_of(run_id), {"type": "run.changed"})
    except Exception as error:  # pages also look for themselves, so the run need not care
        logger.warning("Open pages were not told of run %s: %r", run_id, error)
