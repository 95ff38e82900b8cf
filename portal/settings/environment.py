"""What the operator sets."""

from ipaddress import IPv4Network, IPv6Network, ip_network
from os import environ
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

from portal.keyfile import secret_key


def _networks(variable: str) -> tuple[IPv4Network | IPv6Network, ...]:
    words = environ.get(variable, "").replace(",", " ").split()
    try:
        return tuple(ip_network(each, strict=False) for each in words)
    except ValueError as error:
        raise ImproperlyConfigured(f"{variable}: {error}. Write it like 10.0.0.0/8.") from error


DATA_DIR = Path(environ.get("AUDITION_DATA") or "audition-data").resolve()
DATABASE_URL = environ.get("DATABASE_URL", "")
REDIS_URL = environ.get("REDIS_URL", "")
PORTAL_URL = (environ.get("AUDITION_URL") or "http://127.0.0.1:8000").rstrip("/")
SECRET_KEY = environ.get("AUDITION_SECRET_KEY") or secret_key(DATA_DIR)
ALLOWED_NETWORKS = _networks("AUDITION_ALLOW_NETWORK")
PROXIES = _networks("AUDITION_PROXIES")
MAIL_SERVER = environ.get("AUDITION_MAIL_URL", "")
DEMO_PORT = int(environ.get("AUDITION_DEMO_PORT", 0))  # of the examples; set by `serve --demo`
CALL_SECONDS = float(environ.get("AUDITION_CALL_SECONDS", 10))
RUN_SECONDS = float(environ.get("AUDITION_RUN_SECONDS", 1800))
