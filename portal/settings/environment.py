"""What the operator sets."""

import re
from ipaddress import IPv4Network, IPv6Network, ip_network
from os import environ
from pathlib import Path
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from portal.storage.keyfile import secret_keys


def number(variable: str, default: float, least: float = 1) -> float:
    text = environ.get(variable) or str(default)
    try:
        if least <= float(text) < 1e9:
            return float(text)
    except ValueError:
        pass
    raise ImproperlyConfigured(
        f"{variable} is '{text}'. Give a number from {least:g} up, such as {default:g}."
    )


def choice(variable: str, default: str, *others: str) -> str:
    text, choices = environ.get(variable) or default, sorted({default, *others})
    if text.lower() not in choices:
        raise ImproperlyConfigured(f"{variable} is '{text}'. Give one of {', '.join(choices)}.")
    return text.lower()


def _networks(variable: str) -> tuple[IPv4Network | IPv6Network, ...]:
    words = environ.get(variable, "").replace(",", " ").split()
    try:
        return tuple(ip_network(each, strict=False) for each in words)
    except ValueError as error:
        raise ImproperlyConfigured(f"{variable}: {error}. Write it like 10.0.0.0/8.") from error


def _url(variable: str, example: str, *schemes: str) -> str:
    """The refusal leaves the value out, since it may hold a password."""
    text = environ.get(variable, "")
    try:
        if not text or ((parts := urlsplit(text)).scheme in schemes and parts.port != 0):
            return text
    except ValueError:
        pass
    raise ImproperlyConfigured(
        f"{variable} cannot be read. Write it like {example}, with any special character "
        "percent-encoded."
    )


DATA_DIR = Path(environ.get("AUDITION_DATA") or "audition-data").resolve()
DATABASE_URL = _url("DATABASE_URL", "postgres://user:password@host/name", "postgres", "postgresql")
REDIS_URL = _url("REDIS_URL", "redis://:password@host:6379/0", "redis", "rediss")
GIVEN_URL = _url("AUDITION_URL", "https://audition.example.com", "http", "https").rstrip("/")
if GIVEN_URL and not re.fullmatch(r"https?://[^/?#@\s]+", GIVEN_URL):
    raise ImproperlyConfigured(
        "AUDITION_URL must name a host and no path, like https://audition.example.com."
    )
PORTAL_URL = GIVEN_URL or "http://127.0.0.1:8000"
GIVEN_SECRET_KEY = environ.get("AUDITION_SECRET_KEY", "")
_keys = [GIVEN_SECRET_KEY] if GIVEN_SECRET_KEY else secret_keys(DATA_DIR)
SECRET_KEY = _keys[0]
SECRET_KEY_FALLBACKS = [*_keys[1:], *environ.get("AUDITION_SECRET_KEY_FALLBACKS", "").splitlines()]
ALLOWED_NETWORKS = _networks("AUDITION_ALLOW_NETWORK")
PROXIES = _networks("AUDITION_PROXIES")
MAIL_SERVER = environ.get("AUDITION_MAIL_URL", "")
METRICS_TOKEN = environ.get("AUDITION_METRICS_TOKEN", "")
DEMO_PORT = int(number("AUDITION_DEMO_PORT", 0, least=0))  # of the examples; set by `serve --demo`
CALL_SECONDS = number("AUDITION_CALL_SECONDS", 10, least=0.1)
RUN_SECONDS = number("AUDITION_RUN_SECONDS", 1800, least=0.1)
RETENTION_DAYS = int(number("AUDITION_RETENTION_DAYS", 0, least=0))
