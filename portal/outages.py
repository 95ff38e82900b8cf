"""Tells a part of the portal that is away or full from a mistake in its code."""

import errno

from django.db import InterfaceError, InternalError, OperationalError
from redis import RedisError

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# PostgreSQL calls it an internal error when a quota or size limit stops a write.
AWAY = (InterfaceError, InternalError, OperationalError, RedisError)


class Outage(Exception):
    """A part of the portal failed, and the same work may well succeed later."""


class NotYet(Outage):
    """Seen before any work was done, so it costs no attempt."""


def is_outage(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in NO_ROOM
    return isinstance(error, (Outage, *AWAY))
