"""What the views share."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest

from certification.certificates.models import Certificate, Standing
from portal.accounts.models import User
from registry.services.models import Service

PAGE_SIZE = 24


class SignedInRequest(HttpRequest):
    user: User


def page_of(request: HttpRequest, rows: QuerySet[Any], size: int = PAGE_SIZE) -> Page[Any]:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def with_certificates(services: QuerySet[Service]) -> QuerySet[Service]:
    """Gives each service `valid_certificates`, a list of one or none."""
    valid = Certificate.objects.filter(status=Standing.VALID)
    return services.prefetch_related(Prefetch("certificates", valid, "valid_certificates"))
