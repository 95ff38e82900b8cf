"""The evidence bundle: one JSON document, frozen when its certificate is signed."""

import json
import zlib
from urllib.parse import parse_qsl, urlsplit

from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet

from certification.certificates.grounds import Grounds
from certification.certificates.models import Certificate
from certification.engine.credentials.masking import SHORT, Mask
from certification.runs.models import Run
from certification.runs.queue import runs_visible_to
from portal.accounts import audit
from portal.accounts.models import User, Viewer
from portal.live import announce
from portal.sandbox.plain import Plain

HEADLINE = ("id", "number", "release", "seed", "verdict", "finished_at")
REPORTED = (
    *("endpoint", "profile", "binding", "side_effects", "started_at", "summary", "basis"),
    *("strategies", "calls", "seconds", "doubts", "notes", "timings"),
)
FOUND = ("number", "level", "message", "operation", "requirement", "steps")
COVERED = ("kind", "name", "status", "requirement", "reason", "witness")


def freeze(certificate: Certificate, grounds: Grounds, requirements: list[Plain]) -> bytes:
    bundle = {
        "certificate": certificate.id,
        "run": _report(grounds.run),
        "requirements": requirements,
        "waivers": list(grounds.waivers),
        "additions": [
            {"name": each.name, "kind": each.kind, "sha256": each.sha256, "run": _report(each.run)}
            for each in grounds.additions
        ],
        "attempts": [_fields(each, HEADLINE) for each in grounds.attempts],
    }
    text = json.dumps(bundle, cls=DjangoJSONEncoder, sort_keys=True, ensure_ascii=False, indent=1)
    return text.encode()


def query_mask(run: Run) -> Mask:
    """The endpoint's query may hold a key, and what is frozen may be published."""
    query = urlsplit(run.endpoint).query
    return Mask(each for each in (query, *dict(parse_qsl(query)).values()) if len(each) >= SHORT)


def evidence_of(certificate: Certificate) -> bytes:
    return zlib.decompress(certificate.evidence.compressed)


def with_evidence_for(viewer: Viewer) -> QuerySet[Certificate]:
    return Certificate.objects.filter(
        Q(evidence_is_public=True) | Q(Exists(runs_visible_to(viewer).filter(id=OuterRef("run"))))
    )


@transaction.atomic
def publish_evidence(certificate: Certificate, user: User, is_public: bool) -> None:
    """For the provider, who owns it."""
    changed = Certificate.objects.filter(id=certificate.id, evidence_is_public=not is_public)
    if changed.update(evidence_is_public=is_public):
        word = "published" if is_public else "hidden"
        text = f"The evidence for {certificate} was {word}."
        audit.record(user, f"evidence.{word}", certificate, text, [certificate.service.provider])
        announce(certificate.id)


def _report(run: Run) -> Plain:
    told = _fields(run, REPORTED) | {
        "findings": list(run.findings.values(*FOUND, check=F("check_name"))),
        "coverage": list(run.coverage.values(*COVERED)),
    }
    return query_mask(run).report(told) | _fields(run, HEADLINE)


def _fields(run: Run, names: tuple[str, ...]) -> Plain:
    return {name: getattr(run, name) for name in names}
