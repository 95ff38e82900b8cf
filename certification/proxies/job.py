"""Runs any job beside the proxies of its service. Runs in the sandbox, without Django.

The worker hands calls over on a few lanes, each a connection with a thread at either end.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from multiprocessing.connection import Client
from time import monotonic
from typing import Any, NamedTuple
from uuid import UUID

from certification.engine.bindings.serving import Incoming, Reply
from certification.engine.options import Options
from certification.engine.proxy.dependency import Dependency
from certification.engine.proxy.proxy import Proxy
from certification.engine.proxy.watch import Declared, Watch
from certification.runs.job import Message, Supplies
from registry.descriptions.files.bundle import Bundle
from registry.specifications.reading import Files

LANES = 8
REMEMBER_SECONDS = 3


class Terms(NamedTuple):
    """What a `Dependency` is made from. `more` are its plain fields."""

    files: Files
    is_forwarded: bool
    seal: str
    more: dict[str, Any]


class Briefing(NamedTuple):
    socket: str
    declared: list[Declared]
    known: dict[UUID, Terms]
    accuses: bool


def with_proxies(
    files: Files,
    options: Options,
    supplies: Supplies,
    briefing: Briefing,
    job: Callable[..., Iterator[Message]],
    *arguments: Any,
) -> Iterator[Message]:
    watch = Watch(briefing.declared, briefing.accuses)
    proxies, due = _Proxies(watch, briefing.known), monotonic() + REMEMBER_SECONDS
    for _ in range(LANES):
        threading.Thread(target=proxies.attend, args=(briefing.socket,), daemon=True).start()
    for message in job(files, replace(options, watch=watch), supplies, *arguments):
        if message[0] in ("report", "paused") or monotonic() > due:
            yield "proxies", proxies.memories()
            due = monotonic() + REMEMBER_SECONDS
        yield message


class _Proxies:
    def __init__(self, watch: Watch, known: dict[UUID, Terms]) -> None:
        self._watch, self._lane, self._making = watch, threading.local(), threading.Lock()
        self._proxies = {target: self._made(target, terms) for target, terms in known.items()}
        self._called: set[UUID] = set()

    def attend(self, socket: str) -> None:
        with suppress(EOFError, OSError), Client(socket) as lane:
            self._lane.connection = lane
            while True:
                target, request = lane.recv()
                lane.send(("reply", self._proxy(target).respond(request)))

    def memories(self) -> dict[UUID, list[str]]:
        return {target: self._proxies[target].memories() for target in self._called.copy()}

    def _proxy(self, target: UUID) -> Proxy:
        with self._making:
            if target not in self._proxies:
                self._proxies[target] = self._made(target, self._ask("terms", target))
            self._called.add(target)
        return self._proxies[target]

    def _made(self, target: UUID, terms: Terms) -> Proxy:
        forward = partial(self._forward, target) if terms.is_forwarded else None
        self._watch.secrets.add(terms.seal)
        dependency = Dependency(bundle=Bundle(terms.files), forward=forward, **terms.more)
        return Proxy(dependency, self._watch)

    def _forward(self, target: UUID, request: Incoming) -> Reply | str:
        answer: Reply | str = self._ask("forward", (target, request))
        return answer

    def _ask(self, kind: str, content: object) -> Any:
        self._lane.connection.send((kind, content))
        return self._lane.connection.recv()
