"""Serves a mock on loopback."""

import asyncio
import socket
import threading
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import Future
from functools import partial
from typing import Any, Self

import uvicorn

from certification.engine.bindings.serving import DROPPED, MOST_BYTES, Reply

Respond = Callable[[str, str, Mapping[str, str], bytes], Reply | Future[Reply]]
Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
BACKLOG = 1_024


class Host:
    """Listens from the start, and raises `OSError` if it cannot. Serves within a `with` block."""

    def __init__(self, respond: Respond, port: int = 0) -> None:
        self._socket = socket.create_server(("127.0.0.1", port), backlog=BACKLOG)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.address = f"http://127.0.0.1:{self._socket.getsockname()[1]}"
        config = uvicorn.Config(
            partial(serve, respond),
            interface="asgi3",
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=300,
            timeout_graceful_shutdown=1,
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(
            target=self._server.run, args=([self._socket],), daemon=True
        )

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.should_exit = True
        self._thread.join()
        self._socket.close()

    def wait(self) -> None:
        self._thread.join()


async def serve(respond: Respond, scope: Message, receive: Receive, send: Send) -> None:
    """One ASGI request."""
    body, more = bytearray(), True
    while more and len(body) <= MOST_BYTES:
        message = await receive()
        if message["type"] == "http.disconnect":
            return
        body += message["body"]
        more = message["more_body"]
    target = b"?".join(filter(None, (scope["raw_path"], scope["query_string"])))
    headers = {k.decode(): v.decode(errors="replace") for k, v in scope["headers"]}
    reply = respond(scope["method"], target.decode("latin-1"), headers, bytes(body))
    if isinstance(reply, Future):
        reply = await asyncio.wrap_future(reply)
    if reply.status == DROPPED.status:
        await _drop(receive, send)
        return
    lines = [(name.encode(), value.encode()) for name, value in reply.headers]
    lines += [(b"Content-Length", b"%d" % len(reply.body))] * (reply.status != 204)
    await send({"type": "http.response.start", "status": reply.status, "headers": lines})
    await send({"type": "http.response.body", "body": reply.body})


async def _drop(receive: Receive, send: Send) -> None:
    """ASGI has no word for this, so it takes uvicorn's own transport."""
    send.__self__.transport.abort()  # type: ignore[attr-defined]
    await receive()
