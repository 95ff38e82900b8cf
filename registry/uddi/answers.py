"""Puts entries together as a caller may see them, in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Sequence

from django.conf import settings
from django.db.models import F, Prefetch, Q, prefetch_related_objects

from registry.services.models import Service
from registry.uddi.access_points import access_point
from registry.uddi.callers import Caller
from registry.uddi.models import Entry, Kind
from registry.uddi.wire.editing import place
from registry.uddi.wire.elements import Element, U, every, from_text, wrapped

CONTAINERS = {Kind.BUSINESS.value: "businessServices", Kind.SERVICE.value: "bindingTemplates"}


def details(caller: Caller, entries: Sequence[Entry]) -> list[Element]:
    """Each with all that it contains. They are of one kind."""
    if entries and entries[0].kind == Kind.BINDING:
        prefetch_related_objects(
            entries, Prefetch("service", Service.objects.only("live_endpoint"))
        )
    elements = [_shown(caller, each) for each in entries]
    if entries and (container := CONTAINERS.get(entries[0].kind)):
        contents = _contents(caller, entries)
        inner = iter(details(caller, [child for each in contents for child in each]))
        for element, children in zip(elements, contents, strict=True):
            if children:
                place(element, U(container, *(next(inner) for _ in children)))
    return elements


def business_infos(
    caller: Caller, businesses: Sequence[Entry], only: Q | None = None, projected: bool = True
) -> list[Element]:
    """`only` narrows the services that are shown in each."""
    services = caller.entries(Kind.SERVICE).filter(only or Q())
    rows = [*services.filter(parent__in=businesses).values_list("position", "parent", "document")]
    if projected:
        shown = services.filter(projected_in__business__in=businesses)
        rows += shown.values_list("projected_in__position", "projected_in__business", "document")
    infos = defaultdict(list)
    for _, business_id, document in sorted(rows):
        infos[business_id].append(service_info(document))
    return [
        U.businessInfo(*headings(e), *wrapped("serviceInfos", infos[e.id]), businessKey=e.key)
        for e in businesses
    ]


def service_info(document: str) -> Element:
    service = from_text(document)
    return U.serviceInfo(dict(service.attrib), *every(service, "name"))


def tmodel_info(tmodel: Entry) -> Element:
    return U.tModelInfo(*headings(tmodel), tModelKey=tmodel.key)


def headings(entry: Entry) -> list[Element]:
    element = entry.element()
    return every(element, "name") + every(element, "description")


def _contents(caller: Caller, entries: Sequence[Entry]) -> list[list[Entry]]:
    own = caller.entries().filter(parent__in=entries)
    found = [(each.position, each.id, each.parent_id, each) for each in own]
    if entries[0].kind == Kind.BUSINESS:
        projected = caller.entries().filter(projected_in__business__in=entries)
        placed = projected.annotate(at=F("projected_in__position"), by=F("projected_in__business"))
        found += [(each.at, each.id, each.by, each) for each in placed]
    children = defaultdict(list)
    for *_, parent_id, child in sorted(found, key=lambda row: row[:2]):
        children[parent_id].append(child)
    return [children[each.id] for each in entries]


def _shown(caller: Caller, entry: Entry) -> Element:
    element = entry.element()
    if entry.kind == Kind.BINDING:
        for each in every(element, "accessPoint"):
            each.text = access_point(caller, entry, each.text or "")
    elif entry.kind == Kind.TMODEL:
        if entry.is_hidden:
            element.set("deleted", "true")
        # Stored without the portal's own address, which may change.
        for each in every(element, "overviewDoc/overviewURL") if entry.is_made else ():
            each.text = f"{settings.PORTAL_URL}{each.text}"
    return element
