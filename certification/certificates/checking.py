"""Finds the certificate that someone was shown."""

import re

from django.core.exceptions import ValidationError

from certification.certificates.models import Certificate
from certification.certificates.signing import key_set
from certification.certificates.verifying import Invalid, verified_claims

ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
MOST_IDS = 10
STATEMENT_START = "eyJ"  # a JSON object, in base64


def ids_in(text: str) -> list[str]:
    return ID.findall(text)[:MOST_IDS]


def presented(text: str) -> Certificate:
    """By its signed statement, its id or its address. A service's address gives its latest."""
    text = "".join(text.split())  # mail and PDFs break long lines
    if text.startswith(STATEMENT_START):
        try:
            ids = [verified_claims(text, key_set()["keys"])["jti"]]
        except Invalid as error:
            raise ValidationError(f"Do not rely on this certificate. {error}") from error
    elif not (ids := ids_in(text)):
        raise ValidationError(
            "That is not a certificate. Give its address, its id, or the text of its .jws file."
        )
    certificates = Certificate.objects.all()
    found = certificates.filter(id__in=ids).first() or certificates.filter(service__in=ids).first()
    if not found:
        raise ValidationError(
            "This portal has no certificate with that id. Check that you copied all of it, "
            "and that this is the portal that it names."
        )
    return found
