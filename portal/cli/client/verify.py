"""`audition verify`."""

import argparse
import json
import re
import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from certification.certificates import wording
from certification.certificates.verifying import Invalid, check_evidence, verified_claims
from portal.cli.remote import Away, answer_to, json_at
from portal.cli.status import Status, UsageError
from portal.network.messages import Request
from portal.network.policy import origin_of
from registry.descriptions.files.bundle import is_url, read_file
from registry.descriptions.wording import printable

ON_A_PORTAL = re.compile(r"(?P<portal>[^?#]*?)(/api/v1)?/certificates/(?P<id>[0-9a-f-]{36})")
THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
NO_KEYS = (
    "Give the issuer's key set with --keys, as a file or an address that you trust: a portal "
    "serves it at /.well-known/jwks.json. An address inside a certificate is never used."
)
OFFLINE = "Revocation was not checked, nor suspension. Give the certificate's URL for its status."

EXAMPLES = {
    "Check a certificate by its address": 'audition verify "$CERTIFICATE_URL"',
    "Check a saved one, offline": "audition verify certificate.jws --keys jwks.json",
}


def describe(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("certificate", metavar="FILE-OR-URL", help="a compact JWS, or a certificate's page")
    add("--keys", metavar="JWKS", help="the key set's file or URL; default: the URL's portal's")
    add("--evidence", metavar="FILE-OR-URL", help="an evidence bundle to check against it")


def execute(arguments: argparse.Namespace) -> Status:
    try:
        return _verify(arguments.certificate, arguments.keys, arguments.evidence)
    except Invalid as error:
        print(printable(f"REFUSED {error}"))
        return Status.FAILED
    except Away as error:
        print(f"Nothing was verified. {error}", file=sys.stderr)
        return Status.INCONCLUSIVE


def _verify(source: str, keys: str | None, evidence: str | None) -> Status:
    portal, named = _portal_at(source)
    if not (keys or portal):
        raise UsageError(NO_KEYS)
    token = _token(f"{portal}/api/v1/certificates/{named}/" if named else source)
    claims = verified_claims(token, _keys(keys or f"{portal}/.well-known/jwks.json"))
    if named and claims["jti"] != named:
        raise Invalid(f"This address gave another certificate, {claims['jti']}.")
    if evidence:
        check_evidence(claims, _content(evidence))
    _tell(claims)
    print("The signature matches" + (", and so does the evidence." if evidence else "."))
    if datetime.now(UTC).timestamp() >= claims["exp"]:
        raise Invalid(f"The certificate expired on {_day(claims['exp'])}.")
    if not portal:
        print(OFFLINE)
        return Status.PASSED
    _check_status(portal, named)
    if not _is_same_portal(portal, claims["iss"]):
        print(printable(f"UNSURE {portal} is not the issuer that it names. Verify it there."))
        return Status.INCONCLUSIVE
    print(printable(f"VALID today, says {portal}."))
    return Status.PASSED


def _portal_at(source: str) -> tuple[str, str]:
    """The portal that the user named and the certificate's id, unless it is a mere copy."""
    found = ON_A_PORTAL.match(source) if is_url(source) else None
    return (found["portal"], found["id"]) if found else ("", "")


def _content(source: str) -> bytes:
    return answer_to(Request("GET", source)).body if is_url(source) else read_file(Path(source))


def _token(source: str) -> str:
    """A JWS, perhaps wrapped over several lines, or the API's answer that holds one."""
    content = _content(source)
    if content.startswith(b"%PDF"):
        raise UsageError(f"{source} is a PDF. Give the address that its QR code holds.")
    text = content.decode(json.detect_encoding(content), "replace")
    try:
        text = str(json.loads(text)["jws"])
    except (ValueError, KeyError, TypeError, RecursionError):
        if is_url(source) and text.lstrip().startswith("<"):
            raise UsageError(f"{source} is not a certificate's page.") from None
    return "".join(text.split())


def _keys(source: str) -> list[dict[str, Any]]:
    try:
        return [dict(each) for each in json.loads(_content(source))["keys"]]
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        message = f'{source} is not a key set, which reads {{"keys": [...]}}.'
        raise UsageError(message) from error


def _is_same_portal(portal: str, issuer: str) -> bool:
    is_local = all(urlsplit(each).hostname in THIS_MACHINE for each in (portal, issuer))
    return origin_of(portal) == origin_of(issuer) or is_local


def _check_status(portal: str, identity: str) -> None:
    now = json_at(Request("GET", f"{portal}/api/v1/certificates/{identity}/"))
    if now["status"] != "valid":
        raise Invalid(f"The certificate is {now['status']}. {now['status_reason']}")


def _tell(claims: dict[str, Any]) -> None:
    rows = [
        ("Service", f"{claims['service']}, release {claims['release']}"),
        ("Provider", wording.party(claims["provider"])),
        ("Endpoint", claims["endpoint"]),
        ("Specification", f"{wording.specification(claims)}. {wording.provenance(claims)}"),
        ("Checked", wording.coverage(claims)),
        *(("Remark", each) for each in wording.remarks(claims)),
        *(("Waived", f"{wording.waiver(each)}: {each['reason']}") for each in claims["waivers"]),
        *(("Added", wording.addition(each)) for each in claims["additions"]),
        ("Decision", wording.decision(claims)),
        ("Term", f"{_day(claims['iat'])} to {_day(claims['exp'])}"),
        ("Issuer", claims["iss"]),
    ]
    print(*(printable(f"{label:<14} {text}") for label, text in rows), sep="\n", end="\n\n")


def _day(timestamp: int) -> str:
    return datetime.fromtimestamp(timestamp, UTC).date().isoformat()
