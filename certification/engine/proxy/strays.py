"""Requests that are for no operation, and that a correct caller makes all the same."""

import re

from certification.engine.bindings.serving import Incoming

PULSE = re.compile(r"(/actuator)?/(health(z|check)?|ping|status|(live|ready)z?)(/\w*)?")
DESCRIPTION = re.compile(r".*/((openapi|swagger)(\.json|\.ya?ml)?|api-docs|\.well-known/.*)")
GRANT = re.compile(rb'(^|[?&"])grant_type[="]')


def is_pulse(request: Incoming) -> bool:
    """Whether it only asks if anyone is there."""
    return request.method == "GET" and PULSE.fullmatch(_path(request)) is not None


def unserved(request: Incoming) -> str:
    """What the real dependency may well have under its address, and a proxy has not."""
    if GRANT.search(request.body) or GRANT.search(request.target.encode(errors="replace")):
        return "an OAuth token"
    if request.method == "POST" and _path(request).endswith("/token"):
        return "a token"
    return (
        "a description" if request.method == "GET" and DESCRIPTION.fullmatch(_path(request)) else ""
    )


def _path(request: Incoming) -> str:
    return request.target.partition("?")[0].lower()
