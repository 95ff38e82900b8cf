"""A service's claim to a body's version: asking for its certification, and its end."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet

from portal.accounts import audit
from portal.accounts.mail import notify
from portal.accounts.models import Organisation, User
from portal.live import announce
from registry.descriptions.wording import series
from registry.services import signals
from registry.services.control import clearance
from registry.services.listing import locked, set_status
from registry.services.models import Service, Status
from registry.standards.models import Stage, Version

NOT_THE_PROVIDERS = (
    "This service claims a body's specification, whose files only the body can change. "
    "To test against your own, submit another service."
)
NO_LONGER_A_BODY = "{} is no longer a standards body on this portal."


def check_claimable(version: Version) -> None:
    """Holds the version until the transaction ends, so that a withdrawal sees the new claim."""
    stage = Version.objects.select_for_update(no_key=True).get(id=version.id).stage
    if stage != Stage.PUBLISHED:
        state = "a draft" if stage == Stage.DRAFT else stage
        message = f"{version} is {state}, and takes no new claims. Choose a published version."
        raise ValidationError({"version": message})
    if not (body := version.standard.body).is_body:
        raise ValidationError({"version": NO_LONGER_A_BODY.format(body)})


def in_use(service: Service) -> Service:
    """The service, locked. Raises `ValidationError` if it is retired."""
    if (service := locked(service)).status == Status.RETIRED:
        raise ValidationError("This service is retired. Submit it anew to test it again.")
    return service


def testable(service: Service) -> Service:
    """The service, locked. Raises `ValidationError` if no run may start for it."""
    service = in_use(service)
    if service.version and service.version.stage == Stage.WITHDRAWN:
        raise ValidationError(f"{service.version} was withdrawn. Move the service to another.")
    return service


def eligible_certifiers(service: Service) -> QuerySet[Organisation]:
    """Those that the body accepts. Nobody reviews their own service."""
    accepted = Organisation.objects.filter(accepting_standards__versions__services=service)
    return accepted.filter(is_certifier=True).exclude(id=service.provider_id).order_by("name")


def request_certification(
    service: Service, user: User | None, certifier: Organisation | None = None
) -> None:
    clearance(service)
    with transaction.atomic():
        service = testable(service)
        certifier = _certifier(service, certifier)
        Service.objects.filter(id=service.id).update(awaits_certification=False)
        signals.applied.send(Service, service=service, user=user, certifier=certifier)


def await_certification(service: Service, certifier: Organisation | None) -> None:
    """Makes the service's next run its certification."""
    service.awaits_certification, service.awaited_certifier = True, _certifier(service, certifier)
    service.save(update_fields=["awaits_certification", "awaited_certifier"])


def apply_as_awaited(service: Service, user: User | None) -> bool:
    """Whether certification was awaited. The wish is used up even if it can no longer be met."""
    waiting = Service.objects.filter(id=service.id, awaits_certification=True)
    if not waiting.update(awaits_certification=False):
        return False
    service.refresh_from_db()
    request_certification(service, user, service.awaited_certifier)
    return True


@transaction.atomic
def retire(service: Service, user: User | None) -> None:
    """Its runs and certificates stay as evidence. Its secrets do not."""
    service = in_use(service)
    _end(service, user, "The provider retired the service.", Status.RETIRED)
    service.sealed_params = service.sealed_credentials = service.sealed_inputs = ""
    service.save(update_fields=["sealed_params", "sealed_credentials", "sealed_inputs"])
    audit.record(user, "service.retired", service, f"Retired {service}.", [service.provider])


def end_claims(version: Version, user: User) -> None:
    """For a version that was just withdrawn. Each service may move on to another."""
    reason = f"{version.standard.body} withdrew {version}: {version.notice}"
    for each in version.services.exclude(status=Status.RETIRED).order_by("id"):
        if (service := locked(each)).version_id == version.id:
            _end(service, user, reason, Status.PENDING)
            text = f"{reason}\n\n{service} can be certified again against another version."
            notify(service.provider, f"{version} was withdrawn", text)


def _end(service: Service, user: User | None, reason: str, status: Status) -> None:
    signals.ended.send(Service, service=service, reason=reason, user=user)
    signals.amended.send(Service, service=service, claim=False)
    set_status(service, status)
    announce(service.id, service.provider_id, "directory")


def _certifier(service: Service, chosen: Organisation | None) -> Organisation | None:
    if not service.version:
        raise ValidationError("This service claims no body's specification. Run its audition.")
    standard, eligible = service.version.standard, list(eligible_certifiers(service))
    if not standard.body.is_body:
        raise ValidationError(NO_LONGER_A_BODY.format(standard.body))
    choice = f"Choose {series(map(str, eligible), 'or')}."
    if chosen and chosen not in eligible:
        why = "cannot review its own service" if chosen == service.provider else "is not accepted"
        raise ValidationError(
            {"certifier": f"{chosen} {why}. {choice if eligible else ''}".strip()}
        )
    if chosen or not standard.needs_review:
        return chosen
    if len(eligible) != 1:
        nobody = f"{standard.body} has named no certifier who could review this service."
        raise ValidationError({"certifier": choice if eligible else nobody})
    return eligible[0]
