"""Writes an entry, with everything that is derived from its document."""

from django.db.models import Q
from django.utils import timezone

from registry.uddi import keys
from registry.uddi.models import Category, Entry, Fingerprint, Kind, Term
from registry.uddi.terms import IGNORE_CASE, fingerprint_of, spelled, terms_of
from registry.uddi.wire.elements import Element, every, is_signed, text, to_text

# These say what a thing is in WSDL or UDDI, and nothing of what a service is about.
TECHNICAL = (keys.TYPES, keys.WSDL_TYPES, keys.NAMESPACE, keys.LOCAL_NAME)


def write(entry: Entry, element: Element) -> Entry:
    is_new = entry.pk is None
    fill(entry, element)
    entry.save()
    if not is_new:
        entry.terms.all().delete()
        entry.categories.all().delete()
        entry.fingerprint.all().delete()
    Term.objects.bulk_create(terms_of(entry, element))
    Category.objects.bulk_create(categories_of(entry, element))
    Fingerprint.objects.bulk_create(prints_of(entry, element))
    touch_ancestors(entry)
    return entry


def rewrite(entry: Entry, element: Element) -> None:
    """For a change that the portal makes. It voids the publisher's signatures, which go."""
    if to_text(element) != entry.document:
        element[:] = [each for each in element if not str(each.tag).endswith("}Signature")]
        write(entry, element)


def fill(entry: Entry, element: Element) -> Entry:
    element.set(Kind(entry.kind).key_name, entry.key)
    entry.document, entry.name = to_text(element), text(element, "name")
    entry.sort_name = spelled(entry.name, 0).encode()
    entry.sort_folded = spelled(entry.name, IGNORE_CASE).encode()
    entry.is_signed = is_signed(element)
    entry.modified_at = entry.changed_at = timezone.now()
    return entry


def topics_in(service: Element) -> list[Element]:
    """The references in its category bag that the directory shows."""
    found = every(service, "categoryBag/keyedReference")
    return [e for e in found if e.get("tModelKey") not in TECHNICAL and e.get("keyValue")]


def categories_of(entry: Entry, element: Element) -> list[Category]:
    if entry.kind != Kind.SERVICE:
        return []
    names = {spelled(v := e.get("keyValue", ""), IGNORE_CASE): v for e in topics_in(element)}
    return [Category(entry=entry, name=name, folded=folded) for folded, name in names.items()]


def prints_of(entry: Entry, element: Element) -> list[Fingerprint]:
    if entry.kind != Kind.BINDING or not (service := entry.parent):
        return []
    place = {"binding": entry, "service": service.id, "business": service.parent_id}
    access = {"owner_id": entry.owner_id, "is_public": entry.is_public}
    return [Fingerprint(key=key, **place, **access) for key in set(fingerprint_of(element))]


def touch_ancestors(entry: Entry) -> None:
    """A public entry's date must not betray that something pending was saved in it."""
    if entry.parent:
        above = Entry.objects.filter(id__in=[entry.parent.id, entry.parent.parent_id or 0])
        above.filter(Q() if entry.is_public else Q(is_public=False)).update(
            changed_at=timezone.now()
        )


def set_public(entry: Entry, is_public: bool) -> None:
    if entry.is_public != is_public:
        entry.is_public = True
        touch_ancestors(entry)
        entry.is_public = is_public
        entry.save(update_fields=["is_public"])
        entry.fingerprint.update(is_public=is_public)


def settle(entry_id: int | None) -> None:
    """A service is public while a binding of it is, and a made business while a service is."""
    held = Entry.objects.select_for_update(no_key=True)
    while entry_id and (entry := held.filter(id=entry_id).first()):
        if entry.kind == Kind.SERVICE or entry.is_made:
            set_public(entry, entry.children.filter(is_public=True).exists())
        entry_id = entry.parent_id
