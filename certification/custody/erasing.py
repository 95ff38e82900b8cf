"""Deletes an organisation. What others rely on stays, and what others had with it ends."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import PROTECT, Q, QuerySet
from django.utils import timezone

from certification.certificates.evidence import query_mask
from certification.certificates.models import IN_FORCE, Certificate
from certification.certificates.receivers import revoke_ended
from certification.contracts import agreeing
from certification.contracts.models import Contract, Stage
from certification.custody.holdings import GOES, HOLDINGS
from certification.custody.references import unreferenced
from certification.facets import keeping
from certification.reviews import applying, news
from certification.reviews.models import OPEN as UNDECIDED
from certification.runs.models import OPEN, Run, Verdict
from certification.runs.recording import abandon
from portal.accounts import audit, mail, organisations
from portal.accounts.models import Organisation, User
from portal.accounts.rights import require_admin
from portal.live import announce
from portal.storage.batches import delete_in_batches
from portal.storage.queries import any_of
from registry.services.addresses import without_query
from registry.services.claims import retire
from registry.services.listing import locked
from registry.services.models import Service, Status

REASON = "The organisation was deleted."
RUNNING = (Stage.PROPOSED, Stage.ACTIVE)


def stakes_of(organisation: Organisation) -> dict[str, int]:
    """What others would notice of its deletion."""
    certificates = Certificate.objects.filter(service__provider=organisation, status__in=IN_FORCE)
    reviews = organisation.reviews.filter(stage__in=UNDECIDED)
    return {
        "Certificates to be revoked": certificates.count(),
        "Contracts to be ended": _running_contracts(organisation).count(),
        **({"Reviews to be closed": reviews.count()} if organisation.is_certifier else {}),
        "Members to be removed": organisation.memberships.count(),
    }


def delete_organisation(admin: User, name: str) -> None:
    """`name` is the organisation's, typed to show that this one is meant."""
    require_admin(admin)
    admin.acting_as = admin.membership
    organisation = admin.organisation
    if name.split() != organisation.name.split():
        raise ValidationError({"name": f"Type the name as it is: {organisation}"})
    _wind_up(admin, organisation)
    admin.acting_as = None
    purge(organisation)


def purge(organisation: Organisation) -> None:
    """In small steps, which may be repeated: by the sweep, if this process dies among them."""
    for holding in (each for each in HOLDINGS if each.fate == GOES):
        rows = unreferenced(holding.owned_by(organisation.id), PROTECT)
        delete_in_batches(rows.exclude(holding.but) if holding.but else rows)
    _strip(organisation)
    announce("directory", "standards")


def purge_all() -> None:
    """Also frees what others' records held until now."""
    for organisation in Organisation.objects.exclude(deleted_at=None):
        purge(organisation)


@transaction.atomic
def _wind_up(admin: User, organisation: Organisation) -> None:
    """All that others can notice happens at once. Services are locked before the organisation."""
    _end_contracts(admin, organisation)
    for service in organisation.services.exclude(status=Status.RETIRED).order_by("id"):
        revoke_ended(locked(service), "Its provider's organisation was deleted.", admin)
        retire(service, admin)
    _leave_reviews(admin, organisation)
    for run in organisation.runs.filter(OPEN):
        abandon(run, Verdict.INCONCLUSIVE, f"Stopped. {REASON}")
    for parts in (organisation.suites, organisation.assertions):
        for part in parts.filter(is_shared=True):
            keeping.remove(part, admin)
    if organisations.locked(organisation).deleted_at:
        raise ValidationError(f"{organisation} was deleted already.")
    _close(admin, organisation)


def _running_contracts(organisation: Organisation) -> QuerySet[Contract]:
    is_party = any_of(Contract, Q(subscriber=organisation), Q(service__provider=organisation))
    return Contract.objects.filter(is_party, stage__in=RUNNING).order_by("service")


def _end_contracts(admin: User, organisation: Organisation) -> None:
    for contract in _running_contracts(organisation):
        agreeing.end(contract, admin, REASON)
    for contract in organisation.mandates.filter(stage__in=RUNNING):
        agreeing.take_back(contract, admin)
    organisation.mandates.filter(stage=Stage.DRAFT).update(certifier=None)


def _leave_reviews(admin: User, organisation: Organisation) -> None:
    Service.objects.filter(awaited_certifier=organisation).update(awaited_certifier=None)
    undecided = organisation.reviews.filter(stage__in=UNDECIDED)
    for review in undecided.order_by("service"):
        locked(review.service)
        if present := undecided.filter(id=review.id).first():
            reason = f"{organisation} has left the portal. Apply to another certifier."
            applying.close(present, reason, admin)
            news.mail(present, present.service.provider, "Application closed", reason)


def _close(admin: User, organisation: Organisation) -> None:
    text = f"{admin} deleted {organisation} and its data."
    audit.record(admin, "organisation.deleted", organisation, text, [organisation])
    mail.notify(organisation, f"{organisation} was deleted", f"{text} Your own account stays.")
    members = list(organisation.members.order_by("id"))
    organisation.memberships.all().delete()
    for member in members:
        organisations.keep_a_home(member)
    Organisation.objects.filter(id=organisation.id).update(
        deleted_at=timezone.now(), is_body=False, is_certifier=False, domain=""
    )


def _strip(organisation: Organisation) -> None:
    """A service that stays for a certificate or for others' records is a name and an address."""
    for service in organisation.services.all():
        organisation.services.filter(id=service.id).update(
            description="",
            keywords="",
            endpoint=service.public_endpoint,
            live_endpoint=service.public_live_endpoint,
        )
    keyed = Run.objects.filter(service__provider=organisation, endpoint__contains="?")
    while run := keyed.first():
        _forget_query(run)


@transaction.atomic
def _forget_query(run: Run) -> None:
    """It may hold a key. The frozen evidence never had it."""
    mask, own = query_mask(run), Run.objects.filter(id=run.id)
    tellers: tuple[tuple[QuerySet[Any], tuple[str, ...]], ...] = (
        (own, ("summary", "doubts", "notes")),
        (run.findings.all(), ("message", "steps", "curl")),
        (run.coverage.exclude(witness=None), ("witness",)),
    )
    for rows, columns in tellers:
        for told in rows.values("id", *columns):
            rows.filter(id=told.pop("id")).update(**mask.report(told))
    own.update(endpoint=without_query(run.endpoint), place=without_query(run.place))
