"""A service's dependencies: declared in its specification, named by its provider, or looked up."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet, Value
from django.db.models.functions import Concat

from certification.proxies.models import Dependency, Target
from certification.proxies.routing import Route, route_to
from portal.live import announce
from registry.services import listing
from registry.services.models import Service, Status
from registry.services.proxies import address_of
from registry.specifications.models import Specification
from registry.standards.catalogue import claimable
from registry.standards.models import Version

MOST_DEPENDENCIES = 30
IN_USE = Q(is_named=True) | Q(run__isnull=False)


@dataclass(frozen=True)
class Link:
    """Without a `target`, a declared name fits nothing that is registered."""

    service: Service
    name: str
    origin: Literal["declared", "named", "called"]
    target: Target | None
    is_stubbed: bool = False

    @property
    def address(self) -> str:
        return address_of(self.service.id, self.target.id) if self.target else ""

    @property
    def route(self) -> Route | None:
        return route_to(self.target, self.service, self.is_stubbed) if self.target else None


def links_of(service: Service, specification: Specification | None = None) -> list[Link]:
    rows = service.dependencies.select_related("on_service__provider", "on_version__standard")
    known = {each.target.id: each for each in rows.defer("memories")}
    declared = (specification or service.specification).summary["depends"]
    links = []
    for name, where in list(declared.items())[:MOST_DEPENDENCIES]:
        target = _declared(service, name, where, list(known.values()))
        row = known.pop(target.id, None) if target else None
        links.append(Link(service, name, "declared", target, bool(row and row.is_stubbed)))
    for row in (each for each in known.values() if each.is_named or each.run_id):
        origin: Literal["named", "called"] = "named" if row.is_named else "called"
        links.append(Link(service, str(row.target), origin, row.target, row.is_stubbed))
    return links


def aliases_of(target: Target) -> frozenset[str]:
    """A call to a service is also one to the specification that it claims."""
    version = target if isinstance(target, Version) else target.version
    names = [target.id, target, target.specification.name]
    names += [version.id, version, version.standard.name] if version else []
    return frozenset(str(each).casefold() for each in names)


def candidates(service: Service, words: str) -> list[Target]:
    """By id, UDDI key or name. The provider's own services come first, and then the bodies'."""
    words, services = words.strip().replace("\0", ""), listing.listed().exclude(id=service.id)
    with suppress(ValueError):
        key = UUID(words.removeprefix("uddi:"))
        return [*services.filter(id=key), *claimable().filter(id=key)]
    versions = claimable().annotate(title=Concat("standard__name", Value(" "), "number"))
    versions = versions.filter(Q(title__iexact=words) | Q(standard__name__iexact=words))
    newest = {each.standard_id: each for each in reversed(versions[:MOST_DEPENDENCIES])}
    named = services.filter(name__iexact=words)
    own = named.filter(provider=service.provider_id)
    return [*own[:2]] or [*newest.values()] or [*named[:2]]


@transaction.atomic
def name_dependency(service: Service, dependency: str) -> Dependency:
    found = candidates(listing.locked(service), dependency)
    if not found:
        raise ValidationError(
            f"No other listed service, and no published specification, is called '{dependency}'. "
            "Give its exact name, or the id in the address of its page."
        )
    if len(found) > 1:
        raise ValidationError(
            f"Several are called '{dependency}'. Give the id in the address of its page."
        )
    if service.dependencies.filter(is_named=True).count() >= MOST_DEPENDENCIES:
        raise ValidationError(f"A service may name at most {MOST_DEPENDENCIES} dependencies.")
    return keep(service, found[0], is_named=True)


def remove_dependency(link: Link) -> None:
    if link.origin == "declared" or link.target is None:
        raise ValidationError("The specification declares this one. Take it out of 'depends'.")
    keep(link.service, link.target, is_named=False, run=None)


def set_stubbed(link: Link, is_stubbed: bool) -> None:
    assert link.target
    keep(link.service, link.target, is_stubbed=is_stubbed)


def keep(service: Service, target: Target, **fields: Any) -> Dependency:
    side = "on_version" if isinstance(target, Version) else "on_service"
    row, _ = Dependency.objects.update_or_create(fields, fields, service=service, **{side: target})
    announce(service.id)
    return row


def public_dependencies() -> QuerySet[Dependency]:
    """Those of listed services, on what anyone may see."""
    is_public = Q(on_service__status=Status.LISTED) | Q(on_version__in=claimable())
    rows = Dependency.objects.filter(IN_USE, is_public, service__status=Status.LISTED)
    rows = rows.select_related("service", "on_service", "on_version__standard")
    return rows.defer("memories").order_by("service__name", "service", "created_at")


def _declared(service: Service, name: str, where: str, rows: list[Dependency]) -> Target | None:
    """What the provider has named, or the service has called, settles an unclear name."""
    words = [where, where.rstrip("/").rpartition("/")[2], name]
    folded = {each.casefold().removeprefix("uddi:") for each in words}
    for row in sorted(rows, key=lambda each: not each.is_named):
        if (row.is_named or row.run_id) and not folded.isdisjoint(aliases_of(row.target)):
            return row.target
    found = (candidates(service, each) for each in dict.fromkeys(words))
    return next((each[0] for each in found if len(each) == 1), None)
