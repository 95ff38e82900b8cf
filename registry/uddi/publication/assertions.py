"""Publisher assertions: each side's word that two businesses are related."""

from hashlib import sha256

from django.db.models import Q, QuerySet

from registry.uddi.callers import Caller
from registry.uddi.models import Assertion, Kind
from registry.uddi.wire.elements import Element, U, every, from_text, text, to_text
from registry.uddi.wire.errors import Code, UddiError

STATUSES = {
    (True, True): "status:complete",
    (False, True): "status:fromKey_incomplete",
    (True, False): "status:toKey_incomplete",
}
MOST_ASSERTIONS = 500


def add(caller: Caller, call: Element) -> None:
    for element in _given(call):
        assertion = _held(caller, element)
        for side in _own_sides(caller, assertion):
            setattr(assertion, side, to_text(element))
        assertion.save()


def delete(caller: Caller, call: Element) -> None:
    for element in _given(call):
        assertion = _held(caller, element)
        if not _said(caller, assertion):
            ends = f"'{assertion.source.key}' to '{assertion.target.key}'"
            raise UddiError(Code.E_assertionNotFound, f"You made no such assertion from {ends}.")
        _retract(caller, assertion)


def replace_all(caller: Caller, call: Element) -> Element:
    kept = [_identity(each) for each in _given(call)]
    for each in _involving(caller).exclude(identity__in=kept).select_for_update(of=["self"]):
        _retract(caller, each)
    add(caller, call)
    return U.publisherAssertions(*_own(caller))


def get_all(caller: Caller, call: Element) -> Element:
    return U.publisherAssertionsResponse(*_own(caller))


def status_report(caller: Caller, call: Element) -> Element:
    wanted = text(call, "completionStatus")
    visible = _involving(caller).filter(caller.sees("source__"), caller.sees("target__"))
    items = (_status_item(caller, each) for each in visible)
    return U.assertionStatusReport(*(e for e in items if wanted in ("", e.get("completionStatus"))))


def _given(call: Element) -> list[Element]:
    if len(found := every(call, "publisherAssertion")) > MOST_ASSERTIONS:
        message = f"A call may hold {MOST_ASSERTIONS} assertions at most."
        raise UddiError(Code.E_tooManyOptions, message)
    return found


def _identity(element: Element) -> str:
    [reference] = every(element, "keyedReference")
    kind = [reference.get(name, "") for name in ("tModelKey", "keyName", "keyValue")]
    whole = "\n".join([text(element, "fromKey"), text(element, "toKey"), *kind])
    return sha256(whole.encode()).hexdigest()


def _held(caller: Caller, element: Element) -> Assertion:
    """Its row, locked. A new one is gone again if the call fails."""
    ends = [text(element, "fromKey"), text(element, "toKey")]
    source, target = caller.entries_at(Kind.BUSINESS, ends)
    if not (caller.owns(source) or caller.owns(target)):
        message = f"Neither '{source.key}' nor '{target.key}' is a business of yours."
        raise UddiError(Code.E_userMismatch, message, "businessKey")
    return Assertion.objects.select_for_update().get_or_create(
        identity=_identity(element), defaults={"source": source, "target": target}
    )[0]


def _own_sides(caller: Caller, assertion: Assertion) -> list[str]:
    ends = {"by_source": assertion.source, "by_target": assertion.target}
    return [side for side, business in ends.items() if caller.owns(business)]


def _said(caller: Caller, assertion: Assertion) -> str:
    return next(filter(None, (getattr(assertion, e) for e in _own_sides(caller, assertion))), "")


def _retract(caller: Caller, assertion: Assertion) -> None:
    for side in _own_sides(caller, assertion):
        setattr(assertion, side, "")
    if assertion.by_source or assertion.by_target:
        assertion.save()
    else:
        assertion.delete()


def _involving(caller: Caller) -> QuerySet[Assertion]:
    own = Q(source__owner=caller.organisation) | Q(target__owner=caller.organisation)
    return Assertion.objects.filter(own).select_related("source", "target")


def _own(caller: Caller) -> list[Element]:
    return [from_text(said) for each in _involving(caller) if (said := _said(caller, each))]


def _status_item(caller: Caller, assertion: Assertion) -> Element:
    element = from_text(assertion.by_source or assertion.by_target)
    ends = {"fromKey": assertion.source, "toKey": assertion.target}
    return U.assertionStatusItem(
        *element[:3],
        U.keysOwned(*(U(name, each.key) for name, each in ends.items() if caller.owns(each))),
        completionStatus=STATUSES[bool(assertion.by_source), bool(assertion.by_target)],
    )
