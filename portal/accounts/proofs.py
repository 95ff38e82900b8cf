"""Looks for a token that proves control. Each search says what it found instead, or nothing."""

import dns.exception
import dns.resolver

from portal.network.client import fetch
from portal.network.messages import Request
from portal.network.policy import AddressPolicy

# The request never holds the token, so a service that echoes what it is sent proves nothing.
PROOF_PATH = "/.well-known/audition-proof.txt"
CHECK_SECONDS = 5
MAX_PROOF_BYTES = 64 << 10


def miss_in_file(url: str, token: str, policy: AddressPolicy) -> str:
    response = fetch(Request("GET", url), policy, CHECK_SECONDS, MAX_PROOF_BYTES)
    if response.failure:
        return f"{url} could not be read: {response.failure.value}."
    if response.status != 200:
        return f"{url} answered with status {response.status}. It must answer 200, unredirected."
    lines = response.body.decode("utf-8-sig", errors="replace").splitlines()
    if token in map(str.strip, lines):
        return ""
    return f"{url} does not hold the token on a line of its own."


def miss_in_dns(name: str, token: str) -> str:
    try:
        records = dns.resolver.resolve(name, "TXT", lifetime=CHECK_SECONDS)
    except dns.exception.DNSException:
        return f"No TXT record was found at {name}."
    if any(b"".join(record.strings) == token.encode() for record in records):
        return ""
    return f"No TXT record at {name} holds the token."
