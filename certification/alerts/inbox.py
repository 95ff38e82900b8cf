"""What a party sees of alerts, and does about them."""

from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from certification.alerts.models import Notice
from portal.accounts import audit
from portal.accounts.models import User

LONGEST_MUTE = 30 * 24  # hours


def notices_of(user: User) -> QuerySet[Notice]:
    return user.organisation.notices.select_related("alert__service")


@transaction.atomic
def acknowledge(notice: Notice, user: User) -> None:
    """It leaves the top of every page, and its resolution is still sent."""
    unseen = Notice.objects.filter(id=notice.id, acknowledged_at=None)
    if unseen.update(acknowledged_at=timezone.now(), acknowledged_by=user.email):
        _record(notice, user, "acknowledged")


@transaction.atomic
def mute(notice: Notice, user: User, hours: int) -> None:
    """Silences its kind for its contract or certificate, also if it opens again. 0 unmutes."""
    if not 0 <= hours <= LONGEST_MUTE:
        raise ValidationError({"hours": f"Mute it for at most {LONGEST_MUTE} hours."})
    alike = notices_of(user).filter(
        alert__subject=notice.alert.subject, alert__kind=notice.alert.kind
    )
    alike.update(muted_until=timezone.now() + timedelta(hours=hours))
    _record(notice, user, "muted" if hours else "unmuted")


def _record(notice: Notice, user: User, event: str) -> None:
    text = f"The alert '{notice}' was {event}."
    audit.record(user, f"alert.{event}", notice.alert, text, [notice.organisation])
