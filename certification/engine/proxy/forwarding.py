"""Passes a legal call on to the real dependency."""

import re
from collections.abc import Callable
from threading import Lock, Timer
from urllib.parse import parse_qsl, urlsplit

from certification.engine.bindings.serving import MOST_BYTES, Incoming, Reply
from certification.engine.credentials.masking import SHORT, Mask
from certification.engine.options import Options
from certification.engine.recording.relay import relay
from portal.network.client import Client
from portal.network.messages import Failure, Request, Response
from portal.network.pacing.pacer import Pacer
from portal.network.pacing.terms import Ask

# For a seat under the limits and a connection, since to get them costs more than a nearby call.
KEPT_SECONDS = 0.1


class HeldBack(Exception):
    """A limit kept the call from being made."""


class Forwarder:
    """A `Forward` that makes one call at a time, as `pacer` allows. It adds no credentials.

    `address` is the proxy's. `before` is called ahead of each call.
    """

    def __init__(
        self, options: Options, address: str, pacer: Pacer, before: Callable[[], object] = object
    ) -> None:
        self._options, self._address, self._pacer, self._before = options, address, pacer, before
        self._turn, self._is_seated = Lock(), False
        self._client = Client[None](
            options.policy, options.timeout, MOST_BYTES, run_id=pacer.run_id
        )
        base = re.escape(options.endpoint.partition("?")[0].rstrip("/")).replace("/", r"\\?/")
        self._link = re.compile(rf'{base}(?=[/?"#>{{\\])')
        # The endpoint's query may hold a key that is its provider's alone.
        query = parse_qsl(urlsplit(options.endpoint).query)
        self._mask = Mask(value for _, value in query if len(value) >= SHORT)

    def __call__(self, request: Incoming) -> Reply | str:
        try:
            reply, passage = relay(self._options, request, self._address, self._send)
        except HeldBack as error:
            return str(error)
        reply = self._with_links_to_proxy(reply)
        if self._mask.secrets:
            headers = [(name, self._mask.text(value)) for name, value in reply.headers]
            text = self._mask.text(reply.body.decode(errors="surrogateescape"))
            reply = Reply(reply.status, headers, text.encode(errors="surrogateescape"))
        return reply if passage else reply.body.decode().rpartition("answer: ")[2].strip()

    def release(self) -> None:
        """Hangs up, gives back what it holds under the limits, and reports the calls made."""
        with self._turn:
            if self._is_seated:
                self._is_seated = False
                self._client.hang_up()
                self._pacer.ask(Ask())

    def _with_links_to_proxy(self, reply: Reply) -> Reply:
        """Else a caller that follows one would reach the real endpoint with any call at all."""
        headers = [(n, self._pointed(v) if n.lower() == "link" else v) for n, v in reply.headers]
        # In XML, the same text may be a namespace.
        if not any(n.lower() == "content-type" and "json" in v.lower() for n, v in headers):
            return reply._replace(headers=headers)
        text = self._pointed(reply.body.decode(errors="surrogateescape"))
        return Reply(reply.status, headers, text.encode(errors="surrogateescape"))

    def _pointed(self, text: str) -> str:
        return self._link.sub(lambda _: self._address.rstrip("/"), text)

    def _send(self, request: Request, *_settings: object) -> Response:
        pacer = self._pacer
        with self._turn:
            self._before()
            if not self._is_seated:
                self._is_seated = True
                Timer(KEPT_SECONDS, self.release).start()
            if wait := pacer.wait_for_one(self._options.timeout / 2, is_guest=True):
                raise HeldBack(f"the call would have had to wait for {wait.reason}")
            response = self._fetch(request)
            pacer.heed(response)
            return response

    def _fetch(self, request: Request) -> Response:
        """Each call has a new line, so that it carries no cookies but the caller's."""
        client = self._client
        client.start(client.line(), request, None)
        while not (ended := client.finished(self._options.timeout)):
            pass
        response = ended[0][1]
        if response.reused and response.failure is Failure.DROPPED:
            client.reuse_connections = False  # the dependency may close them without notice
        return response
