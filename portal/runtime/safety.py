"""Settings with which a portal in production does not start. `check --deploy` names them too."""

import os
import socket
from collections.abc import Iterator
from ipaddress import ip_address, ip_network
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.checks import Error

SHORTEST_KEY, SHORTEST_TOKEN, FEWEST_CHARACTERS = 50, 20, 8
MAKE_ONE = "Make one with `openssl rand -hex 32`"
LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
PRIVATE = [
    ip_network(each)
    for each in ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "fc00::/7")
]
LOOPBACK = [ip_network("127.0.0.0/8"), ip_network("::1")]


def check_production(**_: Any) -> list[Error]:
    return [Error(each, id="audition.E001") for each in dangers()]


def dangers() -> Iterator[str]:
    """None for an embedded portal, which makes its own key and address."""
    if settings.DATABASE_URL:
        yield from _of_secrets()
        yield from _of_the_address()
        yield from _of_allowed_networks()
    elif settings.REDIS_URL:
        yield "REDIS_URL is set without DATABASE_URL. Workers cannot share SQLite: set both."


def _of_secrets() -> Iterator[str]:
    if not (key := settings.GIVEN_SECRET_KEY):
        yield (
            "AUDITION_SECRET_KEY is not set, so each process would have a key of its own. "
            f"{MAKE_ONE}, or give the key that this database's data was made with."
        )
    elif _is_weak(key, SHORTEST_KEY):
        yield (
            f"AUDITION_SECRET_KEY could be guessed: it needs {SHORTEST_KEY} random characters. "
            f"{MAKE_ONE}."
        )
    if settings.METRICS_TOKEN and _is_weak(settings.METRICS_TOKEN, SHORTEST_TOKEN):
        yield (
            f"AUDITION_METRICS_TOKEN could be guessed: it needs {SHORTEST_TOKEN} random "
            f"characters. {MAKE_ONE}."
        )
    if os.environ.get("SSLKEYLOGFILE"):
        yield "SSLKEYLOGFILE is set, so the keys of every call over TLS would be saved. Unset it."


def _of_the_address() -> Iterator[str]:
    if not settings.GIVEN_URL:
        yield (
            "AUDITION_URL is not set. Certificates name it as their issuer: give the public "
            "address, such as https://audition.example.com."
        )
    elif settings.PORTAL_URL.startswith("https:"):
        if not settings.PROXIES:
            yield (
                "AUDITION_PROXIES is not set, so all visitors would count as one. Give the address "
                "from which the proxy that speaks TLS connects."
            )
    elif _is_public():
        yield (
            "AUDITION_URL is not https, so passwords and credentials would travel in the clear. "
            "Put a proxy with TLS in front, or try the portal at http://localhost:8000."
        )
    for network in settings.PROXIES:
        if network.prefixlen < 7:
            yield (
                f"AUDITION_PROXIES holds {network}, so a visitor could claim any address. "
                "Name only your own proxies."
            )
    if _is_public() and not settings.INCOMING_LIMITS:
        yield (
            "AUDITION_INCOMING_LIMITS is off, so passwords could be guessed without end. "
            "Raise single limits instead, as in read=10000/minute."
        )


def _of_allowed_networks() -> Iterator[str]:
    """Whoever signs up may send hostile traffic there, with no proof of control."""
    admissible: list[Any] = PRIVATE if _is_public() else PRIVATE + LOOPBACK
    for network in settings.ALLOWED_NETWORKS:
        opened = f"AUDITION_ALLOW_NETWORK opens {network} to anyone who signs up"
        if not any(network.version == e.version and network.subnet_of(e) for e in admissible):
            yield f"{opened}. Name only a private range that holds test services, like 10.1.0.0/16."
        elif _is_public():
            for name, url in (("PostgreSQL", settings.DATABASE_URL), ("Redis", settings.REDIS_URL)):
                if any(ip_address(each) in network for each in _addresses_of(url)):
                    yield f"{opened}, and the portal's own {name} is there. Narrow the range."


def _addresses_of(url: str) -> list[str]:
    try:
        return [str(each[4][0]) for each in socket.getaddrinfo(urlsplit(url).hostname, None)]
    except OSError:  # connecting will say so
        return []


def _is_public() -> bool:
    return urlsplit(settings.PORTAL_URL).hostname not in LOOPBACK_NAMES


def _is_weak(secret: str, length: int) -> bool:
    return len(secret) < length or len(set(secret)) < FEWEST_CHARACTERS
