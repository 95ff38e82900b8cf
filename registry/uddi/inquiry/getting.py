"""The `get_` calls that take keys, and `get_registeredInfo`."""

from django.db.models import prefetch_related_objects

from registry.uddi import answers, keys
from registry.uddi.callers import Caller
from registry.uddi.inquiry.paging import MOST_ROWS
from registry.uddi.models import Entry, Kind
from registry.uddi.wire.elements import Element, U, fitted, texts, wrapped

SELECTIONS = {"all": (False, True), "visible": (False,), "hidden": (True,)}


def get_details(kind: Kind, caller: Caller, call: Element) -> Element:
    wanted = texts(call, kind.key_name)
    found = answers.details(caller, caller.entries_at(kind, wanted[:MOST_ROWS]))
    return U(f"{kind}Detail", _truncation(wanted), *found)


def get_operational_info(caller: Caller, call: Element) -> Element:
    wanted = texts(call, "entityKey")
    entries = caller.entries_at(None, wanted[:MOST_ROWS])
    prefetch_related_objects(entries, "owner")
    return U.operationalInfos(_truncation(wanted), *map(_operational_info, entries))


def get_registered_info(caller: Caller, call: Element) -> Element:
    """Without the tModels that the portal made, which a publisher cannot manage."""
    own = Entry.objects.filter(owner=caller.organisation).order_by("sort_name", "id")
    businesses = list(own.filter(kind=Kind.BUSINESS))
    hidden = SELECTIONS[call.get("infoSelection", "")]
    tmodels = own.filter(kind=Kind.TMODEL, is_made=False, is_hidden__in=hidden)
    return U.registeredInfo(
        *wrapped("businessInfos", answers.business_infos(caller, businesses)),
        *wrapped("tModelInfos", [answers.tmodel_info(each) for each in tmodels]),
    )


def _truncation(wanted: list[str]) -> dict[str, str]:
    return {"truncated": "true"} if len(wanted) > MOST_ROWS else {}


def _operational_info(entry: Entry) -> Element:
    return U.operationalInfo(
        U.created(entry.created_at.isoformat()),
        U.modified(max(entry.created_at, entry.modified_at).isoformat()),
        U.modifiedIncludingChildren(max(entry.created_at, entry.changed_at).isoformat()),
        U.nodeID(keys.NODE),
        U.authorizedName(fitted(entry.owner.name) if entry.owner else keys.NODE),
        entityKey=entry.key,
    )
