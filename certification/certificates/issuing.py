"""Issues the certificate for a passing run."""

import hashlib
import json
import zlib
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.utils import timezone

from certification.certificates.models import Certificate, Evidence
from certification.certificates.signing import sign, signing_key
from certification.runs.coverage import tally
from certification.runs.models import Run
from portal.sandbox.plain import Plain
from registry.services.addresses import without_query

VALID_FOR = timedelta(days=365)


def issue(run: Run, report: Plain) -> Certificate:
    evidence = json.dumps(report, sort_keys=True, ensure_ascii=False).encode()
    now, key = timezone.now().replace(microsecond=0), signing_key()
    certificate = Certificate(
        service=run.service, run=run, key_id=key.kid, issued_at=now, expires_at=now + VALID_FOR
    )
    certificate.claims = _claims(certificate, hashlib.sha256(evidence).hexdigest())
    certificate.jws = sign(certificate.claims, key)
    certificate.save()
    Evidence.objects.create(certificate=certificate, compressed=zlib.compress(evidence))
    return certificate


def evidence_of(certificate: Certificate) -> bytes:
    return zlib.decompress(certificate.evidence.compressed)


def _claims(certificate: Certificate, evidence_hash: str) -> dict[str, Any]:
    run, service = certificate.run, certificate.service
    specification = run.specification
    return {
        "iss": settings.PORTAL_URL,
        "jti": str(certificate.id),
        "sub": str(service.id),
        "iat": int(certificate.issued_at.timestamp()),
        "exp": int(certificate.expires_at.timestamp()),
        "provider": {"id": str(service.provider_id), "name": service.provider.name},
        "service": service.name,
        "release": run.release,
        "endpoint": without_query(run.endpoint),
        "query_withheld": bool(urlsplit(run.endpoint).query),
        "specification": {
            "name": specification.name,
            "version": specification.version,
            "kind": specification.kind,
            "sha256": specification.digest,
            "source": "provider",
        },
        "basis": run.basis,
        "checked": {
            "calls": run.calls,
            "seed": run.seed,
            "strategies": run.strategies,
            "side_effects": run.side_effects,
            "binding": run.binding,
            "coverage": tally(run),
            "should_findings": run.findings.count(),
        },
        "evidence_sha256": evidence_hash,
    }
