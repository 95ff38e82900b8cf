"""Serves every example over HTTP, each at its own path."""

from collections import Counter
from contextlib import ExitStack
from functools import partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from threading import Lock
from time import sleep
from typing import Any, Self

from portal.demo.examples.catalogue import COMPOSED, EXAMPLES
from portal.demo.examples.choices import CANDIDATES
from portal.demo.examples.locator import RELEASES
from portal.demo.examples.server import LoopbackServer
from portal.demo.examples.soap import Reply, SoapService

HOSTED = EXAMPLES | CANDIDATES | COMPOSED
MAX_REQUEST_BYTES = 4 << 20
TEXT = "text/plain; charset=utf-8"
NOT_FOUND = Reply(HTTPStatus.NOT_FOUND, b"Nothing is served at this address.", TEXT)


class ExampleHost:
    """Listens on 127.0.0.1 for the length of a `with` block. Port 0 takes any free port."""

    def __init__(self, port: int = 0) -> None:
        self.port = port
        self._services: dict[str, SoapService] = {
            slug: example.service() for slug, example in HOSTED.items()
        }
        self._files: dict[str, Reply] = {}
        self._calls: Counter[str] = Counter()
        self._delays: dict[str, float] = {}
        self._locks = {slug: Lock() for slug in HOSTED}
        self._exits = ExitStack()

    def __enter__(self) -> Self:
        server = LoopbackServer(self.port, partial(_Handler, self))
        self.port = self._exits.enter_context(server).port
        return self

    def __exit__(self, *_: object) -> None:
        self._exits.close()

    def endpoint(self, slug: str) -> str:
        return f"http://127.0.0.1:{self.port}/{HOSTED[slug].slug}"

    def serve_file(self, path: str, text: str) -> None:
        self._files[path.strip("/")] = Reply(HTTPStatus.OK, text.encode(), TEXT)

    def switch(self, slug: str, to_slug: str) -> None:
        """Puts another example behind an endpoint, as a provider deploys a fix."""
        self._services[slug] = HOSTED[to_slug].service()

    def deploy(self, slug: str, service: SoapService) -> None:
        self._services[slug] = service

    def service(self, slug: str) -> SoapService:
        return self._services[slug]

    def release_locator(self, version: str) -> None:
        self._services["locator"] = RELEASES[version]()

    def slow_down(self, slug: str, seconds: float) -> None:
        """Delays each of an example's answers, until it is given 0."""
        self._delays[slug] = seconds

    def calls(self, slug: str) -> int:
        return self._calls[slug]

    def get(self, path: str) -> Reply:
        return self._files.get(path, NOT_FOUND)

    def post(self, slug: str, body: bytes, cookies: str) -> Reply:
        if slug not in self._services:
            return NOT_FOUND
        if delay := self._delays.get(slug):
            sleep(delay)
        # One call at a time, so that the services need no locks of their own.
        with self._locks[slug]:
            self._calls[slug] += 1
            return self._services[slug].respond(body, cookies)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1  # head and body leave in one packet
    timeout = 60

    def __init__(self, host: ExampleHost, *arguments: Any) -> None:
        self._host = host
        super().__init__(*arguments)

    def do_GET(self) -> None:
        self._send(self._host.get(self._target()))

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        if not length.isdecimal():
            self.send_error(HTTPStatus.LENGTH_REQUIRED)
        elif int(length) > MAX_REQUEST_BYTES:
            self.send_error(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        else:
            body = self.rfile.read(int(length))
            self._send(self._host.post(self._target(), body, self.headers.get("Cookie", "")))

    def handle_expect_100(self) -> bool:
        super().handle_expect_100()
        self.wfile.flush()
        return True

    def log_message(self, format: str, *args: object) -> None:
        """Thousands of calls would drown the portal's own log."""

    def _target(self) -> str:
        return self.path.partition("?")[0].strip("/")

    def _send(self, reply: Reply) -> None:
        self.send_response_only(reply.status)
        self.send_header("Content-Type", reply.content_type)
        self.send_header("Content-Length", str(len(reply.body)))
        if reply.cookie:
            self.send_header("Set-Cookie", reply.cookie)
        self.end_headers()
        self.wfile.write(reply.body)
