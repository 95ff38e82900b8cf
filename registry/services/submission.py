"""Submitting a service, changing it, and asking for its audition."""

from collections.abc import Mapping
from contextlib import suppress

from django.core.exceptions import ValidationError
from django.db import transaction

from portal.accounts.models import Organisation, User
from portal.accounts.sealing import seal
from portal.live import announce
from registry.services import claims, signals
from registry.services.addresses import check_endpoint
from registry.services.control import clearance, obstacle, prove
from registry.services.details import (
    DETAILS,
    Details,
    credentials_for,
    offered,
    params_for,
    stays_at,
)
from registry.services.listing import keywords_of, locked
from registry.services.models import Service, Status
from registry.specifications.exposures import repeats_in
from registry.specifications.models import Specification
from registry.specifications.reading import Reading
from registry.specifications.revising import CHANGED_MEANWHILE
from registry.specifications.uploads import store
from registry.standards.models import Version

MANIFEST = "audition.yaml"
MOST_EXPOSURES = 10

# New files, the provider's own stored ones, or a body's version.
Source = Reading | Specification | Version


def submit(
    provider: Organisation,
    details: Details,
    source: Source,
    user: User | None = None,
    *,
    certify: bool = False,
    certifier: Organisation | None = None,
) -> Service:
    """The service starts pending. Its first run starts at once unless a proof is due.

    Against a body's version that run is practice, unless the provider asks to `certify`.
    """
    _check_endpoints(service := Service(provider=provider), details)
    with transaction.atomic():
        _save(service, details, source)
        if certify and service.version:
            claims.await_certification(service, certifier)
    if not obstacle(service):
        _announce(service, user)
    return service


def amend(service: Service, details: Details, source: Source | None = None) -> Service:
    """A change to what a certificate states makes the service pending again."""
    _check_endpoints(service, details)
    with transaction.atomic():
        service = claims.in_use(service)
        claim, conduct = _claim(service), _conduct(service)
        _save(service, details, source)
        if new_claim := claim != _claim(service):
            service.status = Status.PENDING
            service.save(update_fields=["status"])
        if new_claim or conduct != _conduct(service):
            signals.amended.send(Service, service=service, claim=new_claim)
    return service


@transaction.atomic
def revise(service: Service, reading: Reading, params: Mapping[str, str]) -> Service:
    """`reading` was made from the specification that `service` had when it was loaded."""
    present = locked(service)
    if present.specification_id != service.specification_id:
        raise ValidationError(CHANGED_MEANWHILE)
    details = {name: getattr(present, name) for name in DETAILS}
    return amend(present, Details(**details, params=params), reading)


@transaction.atomic
def keep_inputs(service: Service, changes: Mapping[str, str]) -> None:
    """An empty text forgets that operation's values."""
    service = claims.in_use(service)
    inputs = {name: text for name, text in (service.inputs | dict(changes)).items() if text}
    if inputs != service.inputs:
        service.sealed_inputs = seal(inputs)
        service.save(update_fields=["sealed_inputs"])
        signals.amended.send(Service, service=service, claim=False)


def request_audition(service: Service, user: User | None = None) -> None:
    clearance(service)
    _announce(service, user)


def prove_and_audition(service: Service, user: User | None = None) -> None:
    if obstacle(service):
        prove(service)
    # The proof covers the provider's other services at that origin too.
    waiting = service.provider.services.filter(awaits_certification=True).exclude(id=service.id)
    for other in (each for each in waiting if stays_at(each, service.endpoint)):
        with suppress(ValidationError):
            request_audition(other, user)
    request_audition(service, user)


def _announce(service: Service, user: User | None) -> None:
    if not claims.apply_as_awaited(service, user):
        with transaction.atomic():
            signals.submitted.send(Service, service=claims.testable(service), user=user)


def _check_endpoints(service: Service, details: Details) -> None:
    """Only those that are new, so that a name which has lapsed blocks no other change."""
    given = {"endpoint": details.endpoint}
    given |= {"live_endpoint": details.live_endpoint} if details.live_endpoint else {}
    for name, address in given.items():
        try:
            if not address or address != getattr(service, name):
                check_endpoint(address)
        except ValidationError as error:
            raise ValidationError({name: error.messages}) from error


def _claim(service: Service) -> tuple[object, ...]:
    return (
        service.name,
        service.release,
        service.endpoint,
        service.live_endpoint,
        service.specification_id,
        service.version_id,
        service.profile,
        service.binding,
    )


def _conduct(service: Service) -> tuple[object, ...]:
    return service.side_effects, service.params, service.credentials


def _adopt(service: Service, source: Source) -> None:
    """Whatever a provider brings is its own, even if a body has published the very same files."""
    version = source if isinstance(source, Version) else None
    if service.version and isinstance(source, Reading):
        raise ValidationError(claims.NOT_THE_PROVIDERS)
    if version != service.version:
        service.awaits_certification = False
        if version:
            claims.check_claimable(version)
    service.version = version
    if isinstance(source, Reading):
        service.specification = store(service.provider, source)
    elif isinstance(source, Version):
        service.specification = source.specification
    elif source.owner_id == service.provider_id:
        service.specification = source
    else:
        raise ValidationError("That specification is not yours. Claim a published version instead.")


def _save(service: Service, details: Details, source: Source | None) -> None:
    if source:
        _adopt(service, source)
    specification = service.specification
    service.profile = offered(specification, "profile", details.profile)
    service.public_files = details.public_files
    service.sealed_params = seal(params_for(service, details))
    service.sealed_credentials = seal(credentials_for(service, details))
    service.binding = offered(specification, "binding", details.binding)
    title = service.version.standard.name if service.version else specification.name
    service.name = details.name or title[:100] or "Unnamed service"
    service.release = details.release or specification.version[:50] or "1"
    service.endpoint = details.endpoint
    live = service.live_endpoint if details.live_endpoint is None else details.live_endpoint
    service.live_endpoint = "" if live == details.endpoint else live
    service.description = details.description
    service.side_effects = details.side_effects
    service.keywords = keywords_of(service)
    if service.public_files and not service.version:
        _require_no_secret(service)
    service.save()
    announce(service.id, service.provider_id, "directory")


def _require_no_secret(service: Service) -> None:
    """Pages, diagrams, mocks and UDDI all draw on the files, so no redaction would be enough."""
    summary = service.specification.summary
    withheld = (*summary["unused"], MANIFEST)
    files = [each for each in service.specification.contents() if not each[0].endswith(withheld)]
    found = summary["exposures"] or repeats_in(
        [] if summary["confidential"] else files,
        service.credentials,
        *(service.endpoint, service.live_endpoint),
    )
    if found:
        advice = "Public files would show a secret to anyone. Mend them, or keep them private."
        raise ValidationError([advice, *found[:MOST_EXPOSURES]])
