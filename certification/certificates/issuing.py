"""States and signs a certificate."""

import hashlib
import zlib
from datetime import timedelta
from urllib.parse import urlsplit

from django.conf import settings
from django.utils import timezone

from certification.certificates.evidence import freeze
from certification.certificates.grounds import Grounds
from certification.certificates.models import Certificate, Evidence
from certification.certificates.requirements import by_requirement
from certification.certificates.signing import sign, signing_key
from certification.runs.coverage import tally
from certification.runs.models import Run
from portal.accounts.models import Organisation
from portal.sandbox.plain import Plain
from registry.services.addresses import without_query

VALID_FOR = timedelta(days=365)


def issue(grounds: Grounds, renewed: Certificate | None) -> Certificate:
    run, key = grounds.run, signing_key()
    now = timezone.now().replace(microsecond=0)
    certificate = Certificate(
        service=run.service,
        run=run,
        version=run.version,
        certifier=grounds.certifier,
        key_id=key.kid,
        issued_at=now,
        expires_at=now + VALID_FOR,
    )
    requirements = by_requirement(run, [each.run for each in grounds.additions if each.shares_ids])
    evidence = freeze(certificate, grounds, requirements)
    certificate.claims = {
        **_subject(certificate),
        **_decision(grounds),
        "checked": _checked(run) | {"coverage": _coverage(run, requirements)},
        "renews": str(renewed.id) if renewed else None,
        "requirements": {
            outcome: [each["id"] for each in requirements if each["outcome"] == outcome]
            for outcome in ("met", "failed", "untested")
        },
        "evidence_sha256": hashlib.sha256(evidence).hexdigest(),
    }
    certificate.jws = sign(certificate.claims, key)
    certificate.save()
    Evidence.objects.create(certificate=certificate, compressed=zlib.compress(evidence))
    return certificate


def _subject(certificate: Certificate) -> Plain:
    run, service = certificate.run, certificate.service
    return {
        "iss": settings.PORTAL_URL,
        "jti": str(certificate.id),
        "sub": str(service.id),
        "iat": int(certificate.issued_at.timestamp()),
        "exp": int(certificate.expires_at.timestamp()),
        "provider": _party(service.provider),
        "service": service.name,
        "release": run.release,
        "endpoint": without_query(run.endpoint),
        "live_endpoint": service.public_live_endpoint,
        "query_withheld": bool(urlsplit(run.endpoint).query),
        "specification": _specification(run),
        "profile": run.profile,
        "basis": run.basis,
    }


def _specification(run: Run) -> Plain:
    specification, version = run.specification, run.version
    return {
        "name": version.standard.name if version else specification.name,
        "version": version.number if version else specification.version,
        "kind": specification.kind,
        "sha256": specification.digest,
        "source": "body" if version else "provider",
        "body": _party(version.standard.body) if version else None,
    }


def _decision(grounds: Grounds) -> Plain:
    return {
        "decision": "review" if grounds.reviewer else "automatic",
        "certifier": _party(grounds.certifier) if grounds.certifier else None,
        "waivers": list(grounds.waivers),
        "additions": [
            {"name": each.name, "kind": each.kind, "sha256": each.sha256}
            | {"checked": _checked(each.run)}
            for each in grounds.additions
        ],
    }


def _checked(run: Run) -> Plain:
    return {
        "verdict": run.verdict,
        "calls": run.calls,
        "seed": run.seed,
        "strategies": run.strategies,
        "side_effects": run.side_effects,
        "binding": run.binding,
        "coverage": tally(run),
        "unchecked_dependencies": list(
            run.coverage.filter(kind="dependency", status="missed").values_list("name", flat=True)
        ),
        "should_findings": run.findings.filter(level="should").count(),
    }


def _coverage(run: Run, requirements: list[Plain]) -> list[Plain]:
    """A run counts only the requirements that it has a test for. A certificate counts them all."""
    rows = [each for each in tally(run) if each["kind"] != "requirement"]
    met = sum(each["outcome"] == "met" for each in requirements)
    whole = {"kind": "requirement", "covered": met, "total": len(requirements), "infeasible": 0}
    return [*rows, whole] if requirements else rows


def _party(organisation: Organisation) -> Plain:
    return {"id": str(organisation.id), "name": organisation.name, "domain": organisation.domain}
