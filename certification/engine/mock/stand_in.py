"""A stand-in for a specification's service. It opens no socket, so anything can host it."""

import threading
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from time import monotonic, sleep
from typing import TYPE_CHECKING
from urllib.parse import quote

from certification.engine.bindings.choice import serving_of
from certification.engine.bindings.serving import (
    MOST_BYTES,
    WSDL_QUERY,
    Form,
    Heard,
    Incoming,
    Reply,
    Serving,
    in_plain_text,
    tidy,
    too_large,
)
from certification.engine.mock.behaviour import Behaviour, CannotAnswer, Reaction, RightBehaviour
from certification.engine.mock.results import plainest
from certification.engine.options import OptionError
from certification.engine.values.valid import NoValue
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.specification import Specification
from registry.descriptions.wording import series

if TYPE_CHECKING:
    from certification.engine.bindings.soap.serving_documents import Documents

# Neither a success nor a refusal, so no client and no audition takes it for the service's word.
CANNOT_ANSWER = 502
IN_HEADER = "".join(map(chr, range(32, 127)))


class Mock:
    """Safe to share between threads.

    With the `bundle` that the specification was read from, a WSDL is served at `?wsdl`. It names
    `address` as the service's, or else the host that was asked.
    """

    title = "mock"

    def __init__(
        self,
        specification: Specification,
        params: Mapping[str, str],
        *,
        bundle: Bundle | None = None,
        address: str = "",
        behaviour: Behaviour | None = None,
        serving: Serving | None = None,
    ) -> None:
        if missing := [name for name in specification.params if name not in params]:
            raise OptionError(f"The mock needs a value for the parameter {series(missing)}.")
        self._interface, self._bundle, self._address = specification.interface, bundle, address
        self._serving = serving or serving_of(specification.interface)
        self._behaviour = behaviour or RightBehaviour(specification, params)
        self._lock = threading.Lock()

    def respond(self, method: str, target: str, headers: Mapping[str, str], body: bytes) -> Reply:
        """`target` is the path and query below the mock's address, still percent-encoded."""
        if len(body) > MOST_BYTES:
            return too_large()
        request = Incoming(method, target, {k.lower(): v for k, v in headers.items()}, body)
        with self._lock:
            try:
                reply, delay = self._reply(request)
            except CannotAnswer as error:
                return in_plain_text(CANNOT_ANSWER, f"The {self.title} cannot answer: {error}.")
            except RecursionError:
                return in_plain_text(413, "The request is nested too deeply.")
        if delay:
            sleep(delay)
        return reply

    @property
    def serves_wsdl(self) -> bool:
        return self._documents is not None

    def _reply(self, request: Incoming) -> tuple[Reply, float]:
        path, _, query = request.target.partition("?")
        if request.method == "GET" and (asked := WSDL_QUERY.fullmatch(query)) and self._documents:
            host = quote(request.headers.get("host", "localhost") + path, safe="/:[]%")
            return self._documents.reply(asked[1], self._address or f"http://{host}"), 0
        heard = self._serving.read(request)
        if isinstance(heard, Reply):
            return heard, 0
        reaction = (
            refusal_of_invalid(heard) if heard.breach else self._behaviour(heard, monotonic())
        )
        reply = heard.responder.write(reaction.form, reaction.result, reaction.reason)
        if reaction.reason:  # a declared body may have no room for it
            reply.headers.append(
                ("Audition-Reason", quote(tidy(reaction.reason), IN_HEADER).strip())
            )
        return reply, reaction.delay

    @cached_property
    def _documents(self) -> "Documents | None":
        bundle, interface = self._bundle, self._interface
        # A WSDL that came inside a SoapUI project is no file of its own.
        if bundle is None or interface.kind != "wsdl" or interface.file not in bundle.files:
            return None
        from certification.engine.bindings.soap.serving_documents import Documents

        return Documents(bundle, interface.file)


def refusal_of_invalid(heard: Heard) -> Reaction:
    reason = f"The request is not valid: {heard.breach.rstrip('.')}."
    return refusal(heard.responder.form_for_invalid, reason)


def refusal(form: Form, reason: str) -> Reaction:
    """Without its declared body, where no value fits that."""
    with suppress(NoValue):
        return Reaction(form, plainest(form.shape, reason), reason)
    return Reaction(form._replace(shape=None), None, reason)
