"""Answers a SOAP request to one of the three APIs."""

import logging
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial

from django.core.exceptions import PermissionDenied
from django.db import transaction

from portal.accounts import organisations
from portal.accounts.models import Scope
from portal.accounts.rights import require_write
from portal.live import announce
from portal.outages import is_outage
from registry.descriptions.files.xml import namespace_of, tag_of
from registry.uddi import callers, mirror
from registry.uddi.callers import Caller
from registry.uddi.inquiry import finding, getting, related
from registry.uddi.inquiry.planning import by_index
from registry.uddi.models import Kind
from registry.uddi.publication import assertions, deleting, saving
from registry.uddi.publication.auditions import check_addresses
from registry.uddi.publication.ownership import publisher_of
from registry.uddi.wire.elements import UDDI, Element, name_of
from registry.uddi.wire.envelopes import enveloped, fault, opened
from registry.uddi.wire.errors import Code, UddiError
from registry.uddi.wire.validation import normalise, validate

Handler = Callable[[Caller, Element], Element | None]

INQUIRY: dict[str, Handler] = {
    "find_binding": finding.find_binding,
    "find_business": finding.find_business,
    "find_relatedBusinesses": related.find_related_businesses,
    "find_service": finding.find_service,
    "find_tModel": finding.find_tmodel,
    "get_operationalInfo": getting.get_operational_info,
    **{f"get_{kind}Detail": partial(getting.get_details, kind) for kind in Kind},
}
REVIEWING: dict[str, Handler] = {
    "get_assertionStatusReport": assertions.status_report,
    "get_publisherAssertions": assertions.get_all,
    "get_registeredInfo": getting.get_registered_info,
}
CHANGING: dict[str, Handler] = {
    "add_publisherAssertions": assertions.add,
    "delete_publisherAssertions": assertions.delete,
    "set_publisherAssertions": assertions.replace_all,
    **{f"save_{kind}": partial(saving.save, kind) for kind in Kind},
    **{f"delete_{kind}": partial(deleting.delete, kind) for kind in Kind},
}
SECURITY: dict[str, Callable[[Element], Element | None]] = {
    "get_authToken": callers.get_auth_token,
    "discard_authToken": callers.discard_auth_token,
}
APIS = {"inquiry": {*INQUIRY}, "publication": {*REVIEWING, *CHANGING}, "security": {*SECURITY}}
OLDER = ("urn:uddi-org:api", "urn:uddi-org:api_v2")
MOST_BYTES = 2 << 20

logger = logging.getLogger(__name__)


def respond(api: str, content: bytes) -> tuple[int, bytes]:
    """The HTTP status and the envelope."""
    try:
        return 200, enveloped(_answer(api, content))
    except UddiError as error:
        return 500, enveloped(fault(error))
    except Exception as error:
        if is_outage(error):
            raise  # for a 503, which also tells any run that its service is not to blame
        logger.exception("A call to the UDDI %s API failed", api)
        message = "The portal failed, and changed nothing. Try again, or tell its operator."
        return 500, enveloped(fault(UddiError(Code.E_fatalError, message, blame="Server")))


def _answer(api: str, content: bytes) -> Element | None:
    if len(content) > MOST_BYTES:
        raise UddiError(Code.E_messageTooLarge, f"A request may hold {MOST_BYTES >> 20} MB.")
    name = _offered(api, call := opened(content))
    validate(call)
    normalise(call)
    if name in SECURITY:
        return SECURITY[name](call)
    caller = callers.caller_of(call)
    if name not in INQUIRY:
        publisher_of(caller)
    caller.check_references(call)
    if name in CHANGING:
        return _change(CHANGING[name], caller, call)
    with by_index() if name.startswith("find_") else nullcontext():
        return (INQUIRY | REVIEWING)[name](caller, call)


def _offered(api: str, call: Element) -> str:
    name, namespace = name_of(call), namespace_of(tag_of(call))
    if namespace in OLDER:
        raise UddiError(Code.E_unrecognizedVersion, f"Only UDDI v3 is spoken here. Use {UDDI}.")
    home = next((each for each in APIS if namespace == UDDI and name in APIS[each]), None)
    if home != api:
        advice = f"Send it to /uddi/{home}." if home else f"Its calls are in {UDDI}."
        raise UddiError(Code.E_unsupported, f"The {api} API has no call {tag_of(call)}. {advice}")
    return name


def _change(handler: Handler, caller: Caller, call: Element) -> Element | None:
    publisher = publisher_of(caller)
    assert caller.user
    try:
        require_write(caller.user, Scope.SERVICES)
    except PermissionDenied as error:
        raise UddiError(Code.E_requestDenied, str(error)) from error
    check_addresses(caller, call)
    with transaction.atomic(), mirror.paused():
        # A service's lock is always taken first. The second makes a publisher's calls take turns.
        in_use = publisher.services.filter(template__isnull=False).order_by("id")
        list(in_use.select_for_update(of=["self"]).values("id"))
        organisations.locked(publisher)
        announce(publisher.id)
        return handler(caller, call)
