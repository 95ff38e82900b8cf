"""A service's facet as others get it: as XML, linked from the WSDL, and in UDDI."""

from collections.abc import Callable, Iterator
from functools import partial
from hashlib import sha256
from typing import Any, TypeVar, cast

from django.conf import settings
from django.core.cache import cache
from django.db.models import Q, QuerySet
from django.urls import reverse

from certification.facets import writing
from certification.facets.access import readable_files
from certification.facets.models import Assertions, Stored, StoredSuite
from portal.accounts.models import Viewer
from registry.descriptions.formats.facets.model import Facet, FacetSuite
from registry.descriptions.formats.facets.reader import MOST_LINKS
from registry.descriptions.formats.facets.writer import FIRST_LEVEL, OVERVIEW
from registry.services.addresses import without_query
from registry.services.models import Service, Status
from registry.specifications.uploads import sandboxed, zipped
from registry.uddi.models import Entry, Kind
from registry.uddi.tmodels import hang

ROLE = "facet"
KEPT_SECONDS = 600

Result = TypeVar("Result")


def providers_first(parts: QuerySet[Any], service: Service) -> QuerySet[Any]:
    ranked: QuerySet[Any] = parts.alias(is_providers=Q(owner=service.provider_id))
    return ranked.order_by("-is_providers", "created_at", "id")


def published(service: Service) -> list[Stored]:
    """As many as a facet may link."""
    kinds = (service.suites, service.assertions)
    shared = (each.filter(is_shared=True).select_related("owner") for each in kinds)
    return [part for each in shared for part in providers_first(each, service)[: MOST_LINKS // 2]]


def facet_address(service: Service) -> str:
    return settings.PORTAL_URL + reverse("facet_file", args=[service.id, FIRST_LEVEL])


def wsdl_address(service: Service) -> str:
    return settings.PORTAL_URL + reverse("service_wsdl", args=[service.id])


def served_files(service: Service) -> dict[str, bytes]:
    folder = facet_address(service).removesuffix(FIRST_LEVEL)
    return _files(service, service.release, published(service), folder)


def archive(service: Service, part: Stored | None = None) -> bytes:
    """Of all that is published, or of the one part."""
    release, parts = (part.release, [part]) if part else (service.release, published(service))
    return zipped(list(_files(service, release, parts, "").items()))


def wsdl(viewer: Viewer, service: Service, number: str = "0") -> bytes:
    """Or its import of that number. Empty if there is none that the viewer may read."""
    if service.specification.kind != "wsdl" or not (files := readable_files(viewer, service)):
        return b""
    links = wsdl_address(service), without_query(service.live), facet_address(service)
    return _cached("Writing the WSDL", writing.write_wsdl, files, number, *links)


def advertise(service: Service) -> None:
    """A listed service that shares anything has one tModel, on its specification's."""
    hung = Entry.objects.filter(
        kind=Kind.TMODEL, is_made=True, key__endswith=f":{ROLE}:{service.id}"
    )
    if service.status == Status.LISTED and shares_anything(service):
        path = reverse("facet_file", args=[service.id, FIRST_LEVEL])
        entry = hang(service.specification, ROLE, str(service.id), _name(service), path)
        hung = hung.exclude(id=entry.id)
    hung.delete()


def shares_anything(service: Service) -> bool:
    return any(e.filter(is_shared=True).exists() for e in (service.suites, service.assertions))


def _name(service: Service) -> str:
    return f"Testing facet of {service}"


def _files(service: Service, release: str, parts: list[Stored], folder: str) -> dict[str, bytes]:
    suites = [each for each in parts if isinstance(each, StoredSuite)]
    assertions = [each for each in parts if isinstance(each, Assertions)]
    facet = Facet(
        name=_name(service),
        owner=service.provider.name,
        created=min((each.created_at.date().isoformat() for each in parts), default=""),
        service=service.name,
        release=release,
        suites=[FacetSuite(name=each.name, text=each.text, **_facts(each)) for each in suites],
        assertion_facts=dict(enumerate(map(_facts, assertions))),
    )
    levels = [each.text for each in assertions]
    return _cached("Writing the facet", writing.write_facet, facet, levels, folder)


def _facts(part: Stored) -> dict[str, str]:
    return {key: str(getattr(part, key)) for key in OVERVIEW}


def _cached(doing: str, job: Callable[..., Iterator[Result]], *arguments: Any) -> Result:
    """Any visitor may ask, so each document is written once."""
    write = partial(sandboxed, doing, job, *arguments)
    key = f"facet:{sha256(repr(arguments).encode()).hexdigest()}"
    return cast(Result, cache.get_or_set(key, write, KEPT_SECONDS))
