"""Real HTTP servers on loopback, well and badly behaved. Each context gives its base URL."""

import socket
import time
from contextlib import contextmanager
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler

from portal.demo.examples.server import LoopbackServer


@dataclass(frozen=True)
class Call:
    method: str
    path: str  # with its query string
    headers: Message  # looked up by name, in any case
    body: bytes
    client_port: int  # the same for calls on one connection


class Drop(Exception):
    """Raised by a handler to close the connection without an answer."""


class Hang(Exception):
    """Raised by a handler to stay silent until the client gives up."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        call = Call(self.command, self.path, self.headers, body, self.client_address[1])
        try:
            self.send(*self.server.handler(call))
        except Hang:
            self.rfile.read()
        except Drop:
            self.close_connection = True

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = do_TRACE = answer

    def send(self, status, content_type, body, headers=()):
        body = body.encode() if isinstance(body, str) else body
        self.send_response_only(status)
        if content_type:
            self.send_header("Content-Type", content_type)
        for name, value in dict(headers).items():
            self.send_header(name, value)
        if isinstance(body, bytes):
            self.send_header("Content-Length", len(body))
            body = [body]
        else:
            self.send_header("Connection", "close")
        self.end_headers()
        if self.command != "HEAD":
            for chunk in body:
                self.wfile.write(chunk)

    def log_message(self, *_):
        pass


@contextmanager
def serve(handler):
    """`handler(call)` gives `(status, content_type, body)`, and optionally a dict of headers.

    The body is text, bytes, or an iterator of bytes to stream.
    """
    with LoopbackServer(0, _Handler) as server:
        server.handler = handler
        yield f"http://127.0.0.1:{server.port}"


def _raising(error):
    def handler(_call):
        raise error

    return serve(handler)


def hanging():
    """Reads each request and never answers."""
    return _raising(Hang)


def dropping():
    """Reads each request and closes the connection."""
    return _raising(Drop)


def endless(chunk=b"<more/>" * 8192, pause=0.0):
    """Begins an answer and never ends it."""

    def chunks():
        while True:
            yield chunk
            time.sleep(pause)

    return serve(lambda _call: (200, "text/xml", chunks()))


@contextmanager
def closed_port():
    """Refuses connections. The port stays bound, so nothing else can take it meanwhile."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{holder.getsockname()[1]}"
