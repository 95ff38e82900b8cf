"""Where an organisation's alerts go. An address gets none until it is confirmed."""

import secrets
from base64 import b64encode
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from certification.alerts import messages, outbox
from certification.alerts.channels import CHANNELS
from certification.alerts.models import Delivery, Destination
from portal.accounts import audit, organisations
from portal.accounts.models import Organisation, User
from portal.accounts.sealing import seal

MOST_DESTINATIONS = 20
MOST_CODES_A_DAY = 20
LONGEST_ADDRESS = 2000


def destinations_of(user: User) -> QuerySet[Destination]:
    return user.organisation.destinations.all()


def deliveries_of(user: User) -> QuerySet[Delivery]:
    return user.organisation.deliveries.select_related("mail", "alert__service")


def add(user: User, channel: str, address: str) -> Destination:
    """Sends it a code."""
    try:
        label = CHANNELS[channel].admit(address)
    except ValidationError as error:
        raise ValidationError({"address": error.messages}) from error
    key = f"whsec_{b64encode(secrets.token_bytes(32)).decode()}"
    sealed = seal({"address": address, "code": secrets.token_hex(5), "key": key})
    with transaction.atomic():
        organisation = organisations.locked(user.organisation)
        _check_room(organisation, address)
        destination = organisation.destinations.create(channel=channel, label=label, sealed=sealed)
        send_code(destination)
        _record(destination, user, "added")
    return destination


@transaction.atomic
def send_code(destination: Destination) -> None:
    if destination.confirmed_at:
        raise ValidationError("This address is confirmed already.")
    lately = destination.organisation.deliveries.filter(
        event=messages.CONFIRMATION, created_at__gt=timezone.now() - timedelta(days=1)
    )
    if lately.count() >= MOST_CODES_A_DAY:
        raise ValidationError(f"{MOST_CODES_A_DAY} codes a day may be sent. Try again tomorrow.")
    outbox.queue(destination, messages.confirmation(destination))


@transaction.atomic
def confirm(destination: Destination, user: User, code: str) -> None:
    if not constant_time_compare(code.strip().lower(), destination.secrets["code"]):
        raise ValidationError({"code": f"That is not the code that was sent to {destination}."})
    if not destination.confirmed_at:
        destination.confirmed_at = timezone.now()
        destination.save(update_fields=["confirmed_at"])
        _record(destination, user, "confirmed")


@transaction.atomic
def remove(destination: Destination, user: User) -> None:
    unsent = destination.deliveries.filter(state=Delivery.State.QUEUED)
    unsent.update(state=Delivery.State.FAILED, failure="The address was removed.")
    _record(destination, user, "removed")
    destination.delete()


def signing_key(destination: Destination) -> str:
    return destination.secrets["key"] if CHANNELS[destination.channel].signs else ""


def _check_room(organisation: Organisation, address: str) -> None:
    known = [each.secrets["address"].casefold() for each in organisation.destinations.all()]
    if address.casefold() in known:
        raise ValidationError({"address": "You have added this address already."})
    if len(known) >= MOST_DESTINATIONS:
        raise ValidationError(f"You may have {MOST_DESTINATIONS} addresses. Remove one first.")


def _record(destination: Destination, user: User, event: str) -> None:
    text = f"The address {destination} for alerts was {event}."
    audit.record(user, f"destination.{event}", destination, text, [destination.organisation])
