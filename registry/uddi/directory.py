"""The directory's filters."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar
from uuid import UUID

from django.db.models import Count, Q, QuerySet

from portal.accounts.models import Organisation
from portal.storage.queries import remembered
from registry.services.listing import listed
from registry.services.models import Service
from registry.standards.models import Standard
from registry.uddi.categories import folded, popular
from registry.uddi.models import Category
from registry.uddi.wire.elements import fitted

TECHNOLOGIES = {"soap": "wsdl", "rest": "openapi"}
FILTERS = {
    "technology": "Technology",
    "standard": "Specification",
    "category": "Category",
    "provider": "Provider",
}
MOST_CHOICES = 100
# Among this many services the commonest choices are slow to count, and slow to change.
LARGE, SECONDS_REMEMBERED = 5000, 600

Counted = TypeVar("Counted")


@dataclass(frozen=True)
class Filter:
    name: str
    label: str
    chosen: str
    choices: list[tuple[str, str]]


def filtered(services: QuerySet[Service], asked: Mapping[str, Any]) -> QuerySet[Service]:
    """Those that fit every filter. A provider or a specification is given by its id or name."""
    chosen = _chosen(asked)
    if technology := chosen["technology"].lower():
        services = services.filter(specification__kind=TECHNOLOGIES.get(technology, technology))
    if standard := chosen["standard"]:
        services = services.filter(_named("version__standard", standard))
    if category := chosen["category"]:
        holders = Category.objects.filter(folded=folded(category)).values("entry")
        services = services.filter(template__parent__in=holders)
    if provider := chosen["provider"]:
        services = services.filter(_named("provider", provider))
    return services


def filters(asked: Mapping[str, Any]) -> list[Filter]:
    """Those with anything to choose from, each with the choices that most listed services have."""
    choices = _lately("choices", _choices)
    found = []
    for name, value in _chosen(asked).items():
        value = folded(value) if name in ("technology", "category") else value
        offered = choices[name] | ({value: choices[name].get(value, value)} if value else {})
        found.append(Filter(name, FILTERS[name], value, list(offered.items())))
    return [each for each in found if each.choices]


def categories() -> list[dict[str, Any]]:
    return _lately("categories", lambda: list(popular()))


def _lately(key: str, count: Callable[[], Counted]) -> Counted:
    found: Counted | None = remembered.get(key)
    if found is None:
        found = count()
        if listed().order_by()[LARGE:].exists():
            remembered.set(key, found, SECONDS_REMEMBERED)
    return found


def _choices() -> dict[str, dict[str, str]]:
    kinds = set(listed().order_by().values_list("specification__kind", flat=True).distinct())
    return {
        "technology": {name: name.upper() for name, kind in TECHNOLOGIES.items() if kind in kinds},
        "standard": _commonest(Standard.objects.select_related("body"), "version__standard"),
        "category": _by_label({str(e["folded"]): e["title"] for e in categories()[:MOST_CHOICES]}),
        "provider": _commonest(Organisation.objects.all(), "provider"),
    }


def _chosen(asked: Mapping[str, Any]) -> dict[str, str]:
    return {name: fitted(asked.get(name, "")) for name in FILTERS}


def _named(path: str, value: str) -> Q:
    try:
        return Q(**{path: UUID(value)})
    except ValueError:
        return Q(**{f"{path}__name__iexact": value})


def _commonest(rows: QuerySet[Any], path: str) -> dict[str, str]:
    counted = listed().exclude(**{path: None}).values(path).annotate(services=Count("id"))
    ids = [each[path] for each in counted.order_by("-services")[:MOST_CHOICES]]
    return _by_label({str(each.id): _title(each) for each in rows.filter(id__in=ids)})


def _title(row: Standard | Organisation) -> str:
    return f"{row} ({row.body})" if isinstance(row, Standard) else str(row)


def _by_label(choices: dict[str, Any]) -> dict[str, str]:
    return dict(sorted(choices.items(), key=lambda each: each[1].casefold()))
