"""What is said, whichever channel carries it."""

from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.utils import timezone

from certification.alerts.models import Alert, Destination

OPENED, RESOLVED, CONFIRMATION = "alert.opened", "alert.resolved", "destination.confirmation"


@dataclass(frozen=True)
class Message:
    """`title` and `text` are for people, and `data` for programs."""

    event: str
    at: str
    title: str
    text: str
    data: dict[str, Any]


def about(alert: Alert) -> Message:
    url = settings.PORTAL_URL + alert.get_absolute_url()
    data = {
        "id": str(alert.id),
        "kind": alert.kind,
        "service": {"id": str(alert.service_id), "name": alert.service.name},
        "release": alert.release,
        "subject": {"id": str(alert.subject), "name": alert.subject_name},
        "reason": alert.reason,
        "resolution": alert.resolution,
        "suspends_at": alert.suspends_at and alert.suspends_at.isoformat(),
        "url": url,
    }
    if alert.resolved_at:
        text = f"{alert.resolution}\n\n{alert.subject_name}\n{url}"
        return Message(RESOLVED, alert.resolved_at.isoformat(), f"Resolved: {alert}", text, data)
    warning = ""
    if alert.suspends_at:
        warning = (
            "\n\nThe certificate and the listing will be suspended if a re-test still shows this "
            f"after {alert.suspends_at:%-d %B %Y, %H:%M} UTC."
        )
    text = f"{alert.reason}{warning}\n\n{alert.subject_name}\n{url}"
    return Message(OPENED, alert.created_at.isoformat(), f"Alert: {alert}", text, data)


def confirmation(destination: Destination) -> Message:
    code = destination.secrets["code"]
    text = (
        f"Someone asked for the alerts of {settings.PORTAL_URL} to be sent here. To agree, enter "
        f"the code {code} where the address was added. Otherwise nothing more will be sent."
    )
    title, data = "Confirm this address for alerts", {"id": str(destination.id), "code": code}
    return Message(CONFIRMATION, timezone.now().isoformat(), title, text, data)
