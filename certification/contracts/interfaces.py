"""Notices that a service serves another WSDL or OpenAPI document, and has it checked at once."""

import re
from contextlib import suppress
from datetime import timedelta
from hashlib import sha256
from urllib.parse import urljoin
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from certification.contracts import consent, monitors
from certification.contracts.models import Event, LiveInterface, Monitor, Stage
from certification.limits.permits import Limited, permit
from portal.network.messages import Request
from registry.services.addresses import origin_of, without_query
from registry.services.control import clearance
from registry.services.listing import locked
from registry.services.models import Service

EVERY = timedelta(minutes=5)
AT_A_TIME = 50
PATIENCE = 5


def address_of(service: Service, path: str = "") -> str:
    endpoint = without_query(service.live)
    if path:
        return origin_of(endpoint) + path
    is_soap = service.specification.kind == "wsdl"
    return f"{endpoint}?wsdl" if is_soap else urljoin(f"{endpoint.rstrip('/')}/", "openapi.json")


def path_of(service: Service) -> str:
    stated = LiveInterface.objects.filter(service=service).first()
    return stated.path if stated else ""


def set_path(service: Service, interface_path: str) -> None:
    """A path, so that the document is on the host whose control was proved."""
    if not re.fullmatch(r"(/[!-~]*)?", interface_path):
        raise ValidationError({"interface_path": "Give a path, such as /docs/openapi.yaml."})
    if interface_path != path_of(service):
        LiveInterface(service=service, path=interface_path).save()


def claim_due() -> list[UUID]:
    """The services to look at now. A look that is lost waits for the next."""
    running = Monitor.objects.filter(service=OuterRef("pk"), due_at__isnull=False)
    unseen = Service.objects.filter(Exists(running), live_interface=None)
    fresh = (LiveInterface(service_id=each) for each in unseen.values_list("id", flat=True))
    LiveInterface.objects.bulk_create(fresh, ignore_conflicts=True)
    due = LiveInterface.objects.filter(Exists(running), due_at__lte=(now := timezone.now()))
    found = list(due.order_by("due_at").values_list("service", flat=True)[:AT_A_TIME])
    return [each for each in found if due.filter(service=each).update(due_at=now + EVERY)]


def look(service_id: UUID) -> None:
    seen = LiveInterface.objects.select_related("service").get(service=service_id)
    digest = _digest(seen)
    # A document with the time in it differs at each look, and tells nothing.
    if not digest or digest == seen.digest or (seen.digest and digest != _digest(seen)):
        return
    with transaction.atomic():
        service = locked(seen.service)
        unchanged = LiveInterface.objects.filter(service=service, digest=seen.digest)
        if unchanged.update(digest=digest) and seen.digest:
            check_all(service, "The interface that the service serves has changed.")


def check_all(service: Service, news: str) -> None:
    """The caller holds the service's lock."""
    contracts = service.contracts.filter(stage=Stage.ACTIVE).values_list("id", flat=True)
    Event.objects.bulk_create(Event(contract_id=each, text=news) for each in contracts)
    monitors.hurry(service.monitors.all())


def _digest(seen: LiveInterface) -> str:
    service = seen.service
    address = address_of(service, seen.path)
    with suppress(ValidationError, Limited):
        consent.renew_proof(service, service.live)
        policy = clearance(consent.at(service, service.live))
        with permit(address, service.provider, service=service, patience=0) as permitted:
            answer = permitted.fetch(Request("GET", address), policy, PATIENCE)
        if answer.status == 200 and not answer.failure:
            return sha256(answer.body).hexdigest()
    return ""
