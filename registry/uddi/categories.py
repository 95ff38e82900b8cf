"""A service's categories, which are the values in its UDDI category bag."""

from collections.abc import Iterable
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count, Min, QuerySet

from portal.live import announce
from registry.services.claims import in_use
from registry.services.models import Service
from registry.uddi import keys
from registry.uddi.models import Category, Entry
from registry.uddi.storage import rewrite, topics_in
from registry.uddi.terms import IGNORE_CASE, spelled
from registry.uddi.wire.editing import recategorise
from registry.uddi.wire.elements import fitted, reference

MOST_CATEGORIES = 20
LONGEST_CATEGORY = 60


def folded(name: str) -> str:
    return spelled(fitted(name), IGNORE_CASE)


def categories_of(service: Service) -> list[str]:
    found = Category.objects.filter(entry__children__service=service)
    return list(found.values_list("name", flat=True))


@transaction.atomic
def set_categories(service: Service, names: Iterable[str]) -> None:
    """One that stays keeps its category system, and a new one gets the directory's."""
    entry = Entry.objects.get(children__service=in_use(service))
    element, wanted = entry.element(), dict[str, str]()
    for name in names:
        wanted.setdefault(folded(name), fitted(name))
    wanted.pop("", None)
    present = {each: folded(each.get("keyValue", "")) for each in topics_in(element)}
    added = [name for key, name in wanted.items() if key not in present.values()]
    if added and len(wanted) > MOST_CATEGORIES:
        raise ValidationError(f"Give {MOST_CATEGORIES} categories at most, not {len(wanted)}.")
    if long := [each for each in added if len(each) > LONGEST_CATEGORY]:
        raise ValidationError(f"'{long[0]}' is longer than {LONGEST_CATEGORY} characters.")
    removed = [each for each, key in present.items() if key not in wanted]
    recategorise(element, removed, [reference(keys.CATEGORY, each, "category") for each in added])
    rewrite(entry, element)
    announce(service.id, service.provider_id, "directory")


def popular() -> QuerySet[Any, Any]:
    """Those of listed services, each as `title` with its count of `services`."""
    public = Category.objects.filter(entry__is_public=True, entry__children__is_public=True)
    counted = public.values("folded").annotate(title=Min("name"), services=Count("id"))
    return counted.order_by("-services", "folded")
