"""`find_relatedBusinesses`. A relationship counts once both sides have asserted it."""

from collections import defaultdict

from django.db.models import Q

from registry.uddi.answers import headings
from registry.uddi.callers import Caller
from registry.uddi.inquiry.paging import page_of
from registry.uddi.inquiry.qualifiers import Qualifiers, qualifiers_of
from registry.uddi.inquiry.wildcards import matches
from registry.uddi.models import Assertion, Entry, Kind
from registry.uddi.terms import spelled
from registry.uddi.wire.elements import Element, U, every, from_text, is_signed, text, wrapped

# By direction, the assertions that link one business to the focal one.
Relations = dict[str, list[Assertion]]
SIDES = {"fromKey": ("source", "target"), "toKey": ("target", "source")}


def find_related_businesses(caller: Caller, call: Element) -> Element:
    relations, order = relations_of(caller, call), qualifiers_of(call).order(Kind.BUSINESS)
    page = page_of(call, Entry.objects.filter(id__in=list(relations)).order_by(*order))
    return page.answer(
        "relatedBusinessesList",
        lambda found: [
            U.businessKey(_focal_key(call)),
            *wrapped("relatedBusinessInfos", [_info(each, relations[each.id]) for each in found]),
        ],
    )


def relations_of(caller: Caller, call: Element) -> dict[int, Relations]:
    """By the id of each business that matches, all its relationships to the focal one."""
    qualifiers = qualifiers_of(call)
    [focal] = caller.entries_at(Kind.BUSINESS, [_focal_key(call)])
    complete = Assertion.objects.exclude(Q(by_source="") | Q(by_target=""))
    found: dict[int, Relations] = defaultdict(lambda: defaultdict(list))
    wanted = set()
    for direction, (near, far) in SIDES.items():
        if text(call, direction) or text(call, "businessKey"):
            for each in complete.filter(caller.sees(f"{far}__"), **{near: focal}):
                found[other := getattr(each, f"{far}_id")][direction].append(each)
                if _is_wanted(each, call, qualifiers):
                    wanted.add(other)
    return {other: found[other] for other in wanted}


def _focal_key(call: Element) -> str:
    return text(call, "businessKey") or text(call, "fromKey") or text(call, "toKey")


def _is_wanted(assertion: Assertion, call: Element, qualifiers: Qualifiers) -> bool:
    if "signaturePresent" in qualifiers and not _signed(assertion):
        return False
    held = _reference(assertion)

    def agrees(asked: Element, name: str) -> bool:
        pattern, value = (spelled(each.get(name, ""), qualifiers.mode) for each in (asked, held))
        return matches(pattern, value) if "approximateMatch" in qualifiers else pattern == value

    return all(
        asked.get("tModelKey") == held.get("tModelKey")
        and agrees(asked, "keyValue")
        and (not asked.get("keyName") or agrees(asked, "keyName"))
        for asked in every(call, "keyedReference")
    )


def _reference(assertion: Assertion) -> Element:
    return every(from_text(assertion.by_source), "keyedReference")[0]


def _signed(assertion: Assertion) -> list[Element]:
    documents = dict.fromkeys((assertion.by_source, assertion.by_target))
    return list(filter(is_signed, map(from_text, documents)))


def _info(business: Entry, relations: Relations) -> Element:
    shared = (
        U.sharedRelationships(
            *map(_reference, assertions),
            *(signed for each in assertions for signed in _signed(each)),
            direction=direction,
        )
        for direction, assertions in relations.items()
    )
    return U.relatedBusinessInfo(U.businessKey(business.key), *headings(business), *shared)
