"""Carries a call from any web process to the run that is waiting for it, and the reply back."""

import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread
from time import time
from typing import Any, NamedTuple
from uuid import UUID, uuid4

from django.core.cache import cache
from django.db import connection
from redis import RedisError

from certification.engine.bindings.serving import Incoming, Reply, in_plain_text
from certification.mocks.mailboxes import mailboxes
from certification.proxies import spells
from certification.proxies.job import LANES
from portal.outages import Outage
from registry.services.proxies import CREDENTIAL, Opening, opening_key, opening_of

ANSWER_SECONDS = 30
LEASE_SECONDS = 20
RENEW_SECONDS = 2
LOOK_SECONDS = 0.25
CLOSED = "This proxy answers only while its service is being tested."
AWAY = "A part of the portal is away. The run will start again."

# Answers what the job asks in the middle of a call: its kind, and its content.
Help = Callable[[str, Any], Any]


class Board(NamedTuple):
    socket: str  # the path at which the job is to take the calls
    check: Callable[[], None]  # raises `Outage` as soon as the run is no longer worth finishing


def answer(service_id: UUID, target_id: UUID, request: Incoming) -> Reply:
    """In a web process."""
    try:
        return _relayed(service_id, target_id, request)
    except RedisError:
        spells.end_spell()
        return in_plain_text(503, AWAY)


def _relayed(service_id: UUID, target_id: UUID, request: Incoming) -> Reply:
    box, deadline = f"proxy-reply:{uuid4()}", time() + ANSWER_SECONDS
    if not (opening := opening_of(service_id)):
        return in_plain_text(503, CLOSED)
    mailboxes().put(opening.inbox, (box, deadline, target_id, _without_credential(request)))
    while not (reply := mailboxes().take(box, 1)):
        if opening_of(service_id) != opening:
            return in_plain_text(503, CLOSED)
        if time() > deadline:
            return in_plain_text(504, f"The proxy gave no answer within {ANSWER_SECONDS} s.")
    return Reply(*reply)


@contextmanager
def opened(service_id: UUID, diverts: bool, assist: Help) -> Iterator[Board]:
    """In the worker. Closing raises `Outage` unless the proxies could be reached all along."""
    opening, closing = Opening(f"proxy-calls:{uuid4()}", diverts), Event()
    witness, failures = spells.Witness(), list[Exception]()

    def check() -> None:
        if failures:
            raise Outage(f"its proxies failed with {failures[0]!r}") from failures[0]
        witness.check()

    def noting_failure(work: Callable[..., None], *arguments: Any) -> None:
        try:
            work(*arguments)
        except Exception as error:
            failures.append(error)

    def renew() -> None:
        cache.set(opening_key(service_id), opening, LEASE_SECONDS)

    def keep_open() -> None:
        while not closing.wait(RENEW_SECONDS):
            renew()

    with TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as listener:
        listener.bind(path := str(Path(folder) / "lanes"))
        listener.listen(LANES)
        listener.settimeout(LOOK_SECONDS)
        duties = [(keep_open,), *[(_attend, listener, opening.inbox, closing, assist)] * LANES]
        threads = [Thread(target=noting_failure, args=each, daemon=True) for each in duties]
        renew()
        for each in threads:
            each.start()
        try:
            yield Board(path, check)
        finally:
            closing.set()
            for each in threads:
                each.join()
            if opening_of(service_id) == opening:
                cache.delete(opening_key(service_id))
    check()
    witness.confirm()


def _attend(listener: socket.socket, inbox: str, closing: Event, assist: Help) -> None:
    try:
        while not closing.is_set():
            with suppress(EOFError, OSError), Connection(listener.accept()[0].detach()) as lane:
                while not closing.is_set():
                    box, deadline, *call = mailboxes().take(inbox, LOOK_SECONDS) or ("", 0)
                    if time() < deadline:  # else nobody waits for it
                        mailboxes().put(box, _put_through(lane, call, assist))
    finally:
        connection.close()


def _put_through(lane: "Connection[Any, Any]", call: object, assist: Help) -> Any:
    lane.send(call)
    while True:
        kind, content = lane.recv()
        if kind == "reply":
            return content
        lane.send(assist(kind, content))


def _without_credential(request: Incoming) -> Incoming:
    """A client that shows it to the registry may well show it to everyone."""
    headers = {k: v for k, v in request.headers.items() if not CREDENTIAL.search(v)}
    body = CREDENTIAL.sub("", request.body.decode("latin-1")).encode("latin-1")
    return Incoming(request.method, CREDENTIAL.sub("", request.target), headers, body)
