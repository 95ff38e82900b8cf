"""The `find_` calls for businesses, services, bindings and tModels."""

from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce

from registry.uddi import answers
from registry.uddi.callers import Caller
from registry.uddi.inquiry.criteria import Criteria, all_of
from registry.uddi.inquiry.paging import page_of
from registry.uddi.inquiry.qualifiers import qualifiers_of
from registry.uddi.inquiry.related import relations_of
from registry.uddi.models import Entry, Kind, Projection
from registry.uddi.wire.elements import Element, every, find, texts, wrapped
from registry.uddi.wire.errors import Code, UddiError

MOST_ARGUMENTS = 50
ARGUMENTS = ("name", "keyedReference", "keyedReferenceGroup", "tModelKey", "discoveryURL")
# Whose category bags count under a qualifier.
BUSINESS_LEVELS = {
    "combineCategoryBags": [Kind.BUSINESS, Kind.SERVICE, Kind.BINDING],
    "serviceSubset": [Kind.SERVICE],
    "bindingSubset": [Kind.BINDING],
}
SERVICE_LEVELS = {
    "combineCategoryBags": [Kind.SERVICE, Kind.BINDING],
    "bindingSubset": [Kind.BINDING],
}
# A signature covers what its entity contains.
SIGNED = {
    Kind.BUSINESS: Q(is_signed=True),
    Kind.TMODEL: Q(is_signed=True),
    Kind.SERVICE: Q(is_signed=True) | Q(parent__is_signed=True),
    Kind.BINDING: Q(is_signed=True) | Q(parent__is_signed=True) | Q(parent__parent__is_signed=True),
}


def find_business(caller: Caller, call: Element) -> Element:
    criteria, kind = _criteria(caller, call), Kind.BUSINESS
    levels = _levels(criteria, BUSINESS_LEVELS)
    conditions = [
        criteria.names(kind, every(call, "name")),
        criteria.identifiers(kind, call),
        criteria.categories(kind, call, levels),
        criteria.addresses(every(call, "discoveryURLs/discoveryURL")),
    ]
    shown = _subset(criteria, call, levels)
    if fingerprint := _fingerprint(criteria, kind, call):
        conditions.append(fingerprint)
        shown &= _fingerprint(criteria, Kind.SERVICE, call)
    for embedded in every(call, "find_relatedBusinesses"):
        conditions.append(Q(id__in=list(relations_of(caller, embedded))))
    projected = "suppressProjectedServices" not in criteria.qualifiers
    return page_of(call, _matches(criteria, kind, call, conditions)).answer(
        "businessList",
        lambda found: wrapped(
            "businessInfos", answers.business_infos(caller, found, shown, projected)
        ),
    )


def find_service(caller: Caller, call: Element) -> Element:
    criteria, kind = _criteria(caller, call), Kind.SERVICE
    conditions = [
        criteria.names(kind, every(call, "name")),
        criteria.categories(kind, call, _levels(criteria, SERVICE_LEVELS)),
        _fingerprint(criteria, kind, call),
    ]
    if key := call.get("businessKey"):
        conditions.append(_offered_by(criteria, *caller.entries_at(Kind.BUSINESS, [key])))
    return page_of(call, _matches(criteria, kind, call, conditions)).answer(
        "serviceList",
        lambda found: wrapped("serviceInfos", [answers.service_info(e.document) for e in found]),
    )


def find_binding(caller: Caller, call: Element) -> Element:
    criteria, kind = _criteria(caller, call), Kind.BINDING
    conditions = [criteria.categories(kind, call), _fingerprint(criteria, kind, call)]
    if key := call.get("serviceKey"):
        conditions.append(Q(parent=caller.entries_at(Kind.SERVICE, [key])[0]))
    page = page_of(call, _matches(criteria, kind, call, conditions))
    return page.answer("bindingDetail", lambda found: answers.details(caller, found))


def find_tmodel(caller: Caller, call: Element) -> Element:
    return page_of(call, _tmodels(caller, call)).answer(
        "tModelList", lambda found: wrapped("tModelInfos", list(map(answers.tmodel_info, found)))
    )


def _criteria(caller: Caller, call: Element) -> Criteria:
    if sum(len(every(call, f".//{name}")) for name in ARGUMENTS) > MOST_ARGUMENTS:
        message = f"A call may ask for {MOST_ARGUMENTS} names, references and keys at most."
        raise UddiError(Code.E_tooManyOptions, message)
    return Criteria(caller, qualifiers_of(call))


def _matches(criteria: Criteria, kind: Kind, call: Element, conditions: list[Q]) -> QuerySet[Entry]:
    """A call with no arguments matches nothing."""
    if not (wanted := all_of(conditions)):
        return Entry.objects.none()
    if "signaturePresent" in criteria.qualifiers:
        wanted &= SIGNED[kind]
    matches, order = criteria.caller.entries(kind).filter(wanted), criteria.qualifiers.order(kind)
    if any(not name.startswith("%") for name in texts(call, "name")):
        # Names that start alike lie together, perhaps at the far end. Sorting by an expression
        # keeps the database from walking the whole order to reach them.
        column = order[0].lstrip("-")
        matches = matches.alias(first=Coalesce(column, column))
        order[0] = order[0].replace(column, "first")
    return matches.order_by(*order)


def _tmodels(caller: Caller, call: Element) -> QuerySet[Entry]:
    criteria, kind = _criteria(caller, call), Kind.TMODEL
    conditions = [
        criteria.names(kind, every(call, "name")),
        criteria.identifiers(kind, call),
        criteria.categories(kind, call),
    ]
    return _matches(criteria, kind, call, conditions).filter(is_hidden=False)


def _fingerprint(criteria: Criteria, kind: Kind, call: Element) -> Q:
    """No condition, unless the call has a tModelBag or a find_tModel."""
    named = texts(call, "tModelBag/tModelKey")
    if (embedded := find(call, "find_tModel")) is None:
        return criteria.fingerprint(kind, named) if named else Q()
    tmodels = _tmodels(criteria.caller, embedded).values_list("key", flat=True)
    if len(found := list(tmodels[: MOST_ARGUMENTS + 1])) > MOST_ARGUMENTS:
        message = f"The embedded find_tModel matches more than {MOST_ARGUMENTS} tModels. Narrow it."
        raise UddiError(Code.E_resultSetTooLarge, message)
    return criteria.fingerprint(kind, named + found)


def _levels(criteria: Criteria, table: dict[str, list[Kind]]) -> list[Kind] | None:
    return next((levels for name, levels in table.items() if name in criteria.qualifiers), None)


def _subset(criteria: Criteria, call: Element, levels: list[Kind] | None) -> Q:
    """Under serviceSubset and bindingSubset, a business shows only the services that matched."""
    bag = every(call, "categoryBag/*")
    if not (bag and levels) or Kind.BUSINESS in levels:
        return Q()
    return criteria.containing(Kind.SERVICE, (levels[0], criteria.any_of(levels[0], bag)))


def _offered_by(criteria: Criteria, business: Entry) -> Q:
    if "suppressProjectedServices" in criteria.qualifiers:
        return Q(parent=business)
    projected = Projection.objects.filter(business=business).values_list("service", flat=True)
    return Q(parent=business) | Q(id__in=list(projected))
