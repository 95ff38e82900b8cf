"""A contract's life: proposed, accepted or declined, run by a certifier, and ended."""

from collections.abc import Mapping
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from certification.contracts import consent, drafting, monitors
from certification.contracts.access import require_role
from certification.contracts.models import Contract, Stage
from portal.accounts import audit
from portal.accounts.mail import notify
from portal.accounts.models import User
from portal.live import announce
from registry.services.listing import locked
from registry.services.models import Status

MOST_PROPOSALS = 5  # by one subscriber for one service, since each is mailed to the provider
MOST_IN_ADVANCE = 5  # or many contracts would get round the provider's shortest interval
LONGEST_REASON = 2000


@transaction.atomic
def propose(contract: Contract, user: User) -> None:
    require_role(user, contract, "subscriber")
    contract = drafting.still_a_draft(contract)
    service, own = contract.service, contract.service.contracts.filter(subscriber=user.organisation)
    if service.status != Status.LISTED and service.provider_id != contract.subscriber_id:
        raise ValidationError(f"{service} is not listed now. Propose it once it is.")
    if contract.is_over:
        raise ValidationError("Its period has passed. Change its dates.")
    if own.filter(stage=Stage.PROPOSED).count() >= MOST_PROPOSALS:
        raise ValidationError(f"{MOST_PROPOSALS} of your proposals await an answer. End one first.")
    has_room = own.filter(stage=Stage.ACTIVE).count() < MOST_IN_ADVANCE
    if has_room and consent.is_agreed_in_advance(contract):
        text = f"{contract.subscriber} proposed it, and {service.provider} had agreed in advance."
        _activate(contract, user, text)
    else:
        _move(contract, Stage.PROPOSED, user, f"{contract.subscriber} proposed it.")


@transaction.atomic
def accept(contract: Contract, user: User) -> None:
    """This is the provider's consent to the suites, their schedule and any side effects."""
    require_role(user, contract, "provider")
    contract = _at(contract, Stage.PROPOSED)
    _activate(contract, user, f"{user.organisation} accepted it.")


@transaction.atomic
def decline(contract: Contract, user: User, reason: str) -> None:
    require_role(user, contract, "provider")
    text = f"{user.organisation} declined it: {_required(reason)}"
    _close(_at(contract, Stage.PROPOSED), Stage.DECLINED, user, text)


@transaction.atomic
def end(contract: Contract, user: User, reason: str) -> None:
    require_role(user, contract, "subscriber", "provider")
    text = f"{user.organisation} ended it: {_required(reason)}"
    _close(_at(contract, Stage.PROPOSED, Stage.ACTIVE), Stage.ENDED, user, text)


@transaction.atomic
def discard(contract: Contract, user: User) -> None:
    require_role(user, contract, "subscriber")
    _at(contract, Stage.DRAFT).delete()
    announce(contract.subscriber_id)


@transaction.atomic
def take_on(contract: Contract, user: User) -> None:
    """From now on the certifier runs the checks, under its own limits, and gets the alerts too."""
    require_role(user, contract, "certifier")
    contract = _at(contract, Stage.PROPOSED, Stage.ACTIVE)
    if not contract.is_delegated:
        contract.is_delegated = True
        contract.save(update_fields=["is_delegated"])
        note(contract, user, "delegated", f"{user.organisation} runs it for {contract.subscriber}.")


@transaction.atomic
def take_back(contract: Contract, user: User) -> None:
    require_role(user, contract, "subscriber", "certifier")
    contract = _at(contract, Stage.PROPOSED, Stage.ACTIVE)
    if contract.certifier:
        note(contract, user, "undelegated", f"{contract.certifier} does not run it any more.")
        Contract.objects.filter(id=contract.id).update(certifier=None, is_delegated=False)


@transaction.atomic
def renew_supplies(
    contract: Contract,
    user: User,
    credentials: Mapping[str, Any] | None = None,
    params: Mapping[str, str] | None = None,
) -> None:
    """Credentials expire, and are no part of the terms. The caller has verified them."""
    require_role(user, contract, "subscriber", "runner")
    contract = _at(contract, Stage.DRAFT, Stage.PROPOSED, Stage.ACTIVE)
    if credentials is None and params is None:
        raise ValidationError("Give credentials or parameters.")
    drafting.supply(contract, credentials, params)
    contract.save(update_fields=["sealed_supplies", "origin"])
    if contract.stage == Stage.ACTIVE:
        monitors.start(contract)
        note(contract, user, "resupplied", f"{user.organisation} changed its credentials.")


def end_lapsed() -> None:
    """Those whose period has passed, or whose service was retired."""
    running = Contract.objects.filter(stage__in=[Stage.PROPOSED, Stage.ACTIVE])
    for lapsed, text in (
        (running.filter(ends_on__lt=timezone.now().date()), "Its period has ended."),
        (running.filter(service__status=Status.RETIRED), "The provider retired the service."),
    ):
        for contract in lapsed.select_related("service"):
            with transaction.atomic():
                locked(contract.service)
                if present := running.filter(id=contract.id).first():
                    _close(present, Stage.ENDED, None, text)


def note(contract: Contract, user: User | None, event: str, text: str) -> None:
    """In its history and its parties' logs, and by mail to those who did not do it."""
    contract.events.create(text=text)
    parties = {*contract.parties, *filter(None, [contract.certifier])}
    audit.record(user, f"contract.{event}", contract, f"Contract '{contract}': {text}", parties)
    announce(contract.id)
    address = settings.PORTAL_URL + contract.get_absolute_url()
    for party in parties - {user and user.organisation}:
        notify(party, f"Contract {event}: {contract}", f"{text}\n\n{address}")


def _at(contract: Contract, *stages: Stage) -> Contract:
    """As it is now, with its service locked."""
    locked(contract.service)
    if not (present := Contract.objects.filter(id=contract.id).first()):
        raise ValidationError("This draft was discarded.")
    if present.stage not in stages:
        state = "a draft" if present.stage == Stage.DRAFT else present.stage
        raise ValidationError(f"This contract is {state}, so that cannot be done.")
    return present


def _required(reason: str) -> str:
    reason = reason.replace("\0", "").strip()
    if not 0 < len(reason) <= LONGEST_REASON:
        raise ValidationError({"reason": f"Give a reason, in up to {LONGEST_REASON} characters."})
    return reason


def _activate(contract: Contract, user: User, text: str) -> None:
    _move(contract, Stage.ACTIVE, user, text)
    monitors.start(contract)


def _close(contract: Contract, stage: Stage, user: User | None, text: str) -> None:
    contract.reason, contract.sealed_supplies = text, ""
    _move(contract, stage, user, text)
    for monitor in contract.service.monitors.filter(contract=contract):
        monitors.stop(monitor, "The contract has ended, so this is no longer checked.")


def _move(contract: Contract, stage: Stage, user: User | None, text: str) -> None:
    contract.stage = stage
    contract.save()
    note(contract, user, "agreed" if stage == Stage.ACTIVE else stage, text)
