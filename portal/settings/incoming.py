"""How often one client may ask. docs/reference/limits.md says what each limit counts."""

from os import environ

from django.core.exceptions import ImproperlyConfigured
from limits import RateLimitItem, parse

_USUAL = {
    "read": "2000/minute",
    "write": "600/minute",
    "upload": "60/minute",
    "socket": "600/minute",
    "sign_in": "30/minute",
    "guess": "10/5 minutes",
    "guess_anywhere": "50/5 minutes",
    "sign_up": "20/minute",
    "reset": "10/minute",
    "mailbox": "5/hour",
    "invite": "100/hour",
}


def _limits(changes: str) -> dict[str, RateLimitItem]:
    limits = {name: parse(rate) for name, rate in _USUAL.items()}
    for change in filter(None, map(str.strip, changes.split(","))):
        name, _, rate = change.partition("=")
        try:
            if name not in limits:
                raise ValueError(f"the limits are {', '.join(limits)}")
            limits[name] = parse(rate)
        except ValueError as error:
            raise ImproperlyConfigured(
                f"AUDITION_INCOMING_LIMITS: '{change}' is not like read=5000/minute: {error}."
            ) from error
    return limits


_changes = environ.get("AUDITION_INCOMING_LIMITS", "")
INCOMING_LIMITS = {} if _changes == "off" else _limits(_changes)
