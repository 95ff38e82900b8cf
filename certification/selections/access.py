"""Who sees a search, which services it may look at, and how much it may tell of them."""

from django.db.models import Q, QuerySet

from certification.contracts.models import Contract, Offer, Stage
from certification.selections.jobs import Offered
from certification.selections.models import Application, Candidate, Search
from portal.accounts.models import Organisation, Viewer
from portal.accounts.organisations import organisations_of
from registry.services.listing import listed
from registry.services.models import Service


def applications_of(viewer: Viewer) -> QuerySet[Application]:
    return Application.objects.filter(organisation__in=organisations_of(viewer))


def searches_of(viewer: Viewer) -> QuerySet[Search]:
    own = Search.objects.filter(organisation__in=organisations_of(viewer))
    return own.select_related("application").defer("signatures", "examples")


def candidates_of(viewer: Viewer) -> QuerySet[Candidate]:
    own = Candidate.objects.filter(search__organisation__in=organisations_of(viewer))
    related = own.select_related("search", "service__provider", "run")
    return related.defer("search__signatures", "search__examples")


def searchable(organisation: Organisation) -> QuerySet[Service]:
    """Even a rank tells of an interface, so a private one takes part only with consent to tests."""
    agreed = Contract.objects.filter(subscriber=organisation, stage=Stage.ACTIVE).values("service")
    offered = Offer.objects.exclude(policy=Offer.Policy.ASK).values("service")
    is_open = Q(public_files=True) | Q(version__isnull=False) | Q(provider=organisation)
    return listed().filter(is_open | Q(id__in=offered) | Q(id__in=agreed))


def unsearchable(organisation: Organisation) -> int:
    return listed().count() - searchable(organisation).count()


def offered_to(organisation: Organisation, service: Service) -> Offered:
    specification = service.specification
    is_published = service.public_files and not specification.summary["confidential"]
    is_open = is_published or service.version_id or service.provider_id == organisation.id
    return Offered([each["name"] for each in specification.offered(service.profile)], not is_open)
