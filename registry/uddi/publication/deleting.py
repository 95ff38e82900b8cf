"""The `delete_` calls for entities."""

from django.db.models import Q
from django.utils import timezone

from registry.services.claims import retire
from registry.services.models import Service
from registry.uddi.callers import Caller
from registry.uddi.models import Entry, Kind
from registry.uddi.publication.ownership import owned
from registry.uddi.storage import settle, touch_ancestors
from registry.uddi.tmodels import reveal
from registry.uddi.wire.elements import Element, texts
from registry.uddi.wire.errors import Code, UddiError


def delete(kind: Kind, caller: Caller, call: Element) -> None:
    wanted = texts(call, kind.key_name)
    if len(set(wanted)) < len(wanted):
        raise UddiError(Code.E_invalidKeyPassed, "A key is given twice.", kind.key_name)
    entries = owned(caller, kind, wanted)
    if kind == Kind.TMODEL:  # others may refer to it, so it is only hidden
        now = timezone.now()
        Entry.objects.filter(key__in=wanted).update(is_hidden=True, modified_at=now, changed_at=now)
    else:
        remove(caller, entries)


def remove(caller: Caller, entries: list[Entry]) -> None:
    """With all that they contain. Each binding's service is retired from the directory."""
    within = Q(template__in=entries) | Q(template__parent__in=entries)
    within |= Q(template__parent__parent__in=entries)
    for service in Service.objects.filter(within, provider=caller.organisation).order_by("id"):
        retire(service, caller.user)
        reveal(service.specification_id)
    for each in entries:
        touch_ancestors(each)
    Entry.objects.filter(id__in=[each.id for each in entries]).delete()
    for parent_id in sorted({each.parent_id or 0 for each in entries}):
        settle(parent_id)
