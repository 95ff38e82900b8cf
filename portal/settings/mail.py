"""The mail server that AUDITION_MAIL_URL names, if any."""

from os import environ
from urllib.parse import unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured

from portal.settings.environment import MAIL_SERVER, PORTAL_URL

_PORTS = {"smtp": 587, "smtps": 465, "smtp+plain": 25}
_server = urlsplit(MAIL_SERVER or "smtp://localhost")
try:
    EMAIL_PORT = {scheme: _server.port or port for scheme, port in _PORTS.items()}[_server.scheme]
except (KeyError, ValueError):
    raise ImproperlyConfigured(
        "AUDITION_MAIL_URL names no mail server. Write it like smtp://user:password@host:587, "
        "with any special character in the password percent-encoded."
    ) from None

EMAIL_HOST = _server.hostname or "localhost"
EMAIL_HOST_USER = unquote(_server.username or "")
EMAIL_HOST_PASSWORD = unquote(_server.password or "")
EMAIL_USE_SSL = _server.scheme == "smtps"
EMAIL_USE_TLS = _server.scheme == "smtp" and EMAIL_HOST not in ("localhost", "127.0.0.1", "::1")
EMAIL_TIMEOUT = 15
DEFAULT_FROM_EMAIL = (
    environ.get("AUDITION_MAIL_FROM") or f"Audition <audition@{urlsplit(PORTAL_URL).hostname}>"
)
