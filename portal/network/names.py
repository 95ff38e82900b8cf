"""Looks up the addresses of a host's name."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_kept: ContextVar[dict[str, list[str]]] = ContextVar("kept")


@contextmanager
def looked_up_once() -> Iterator[None]:
    """A name checked before a transaction is then not waited for again inside it."""
    before = _kept.set(_kept.get({}))
    try:
        yield
    finally:
        _kept.reset(before)


def addresses_of(host: str) -> list[str]:
    """As of now, or none."""
    kept = _kept.get({})
    if host not in kept:
        try:
            found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError):
            found = []
        kept[host] = [str(each[4][0]) for each in found]
    return kept[host]
