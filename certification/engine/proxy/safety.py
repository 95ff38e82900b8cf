"""Which calls may go to an endpoint that takes no side effects."""

import re

from certification.engine.bindings.serving import Heard, Incoming

STATED_ACTION = re.compile(r'action="?([^";]*)', re.IGNORECASE)
ADDRESSED_ACTION = re.compile(rb"<(?:[\w.-]+:)?Action\b[^>]*>\s*([^<]*?)\s*<")
OTHER_METHOD = re.compile(r"(?:^|[?&])(?:_|%5f)method=", re.IGNORECASE)


def is_harmless(heard: Heard, request: Incoming) -> bool:
    """The operation is safe, and nothing in the call could make a server take it for another."""
    if not heard.responder.operation.safe:
        return False
    if any("method" in name for name in request.headers) or OTHER_METHOD.search(request.target):
        return False
    if (signature := getattr(heard.responder, "signature", None)) is None:
        return True
    if b"\0" in request.body:  # in UTF-16, where the search below would find nothing
        return False
    stated = {
        request.headers.get("soapaction", "").strip('" '),
        *STATED_ACTION.findall(request.headers.get("content-type", "")),
        *(each.decode(errors="replace") for each in ADDRESSED_ACTION.findall(request.body)),
    }
    return stated <= {"", signature.soap_action, signature.addressing}
