"""Keeps the exchanges that pass a recording proxy, sealed."""

from base64 import b64decode, b64encode
from dataclasses import asdict

from django.db import transaction
from django.db.models import F

from certification.engine.recording.traffic import Passage
from certification.facets.models import Recording
from portal.accounts.sealing import seal, unseal

BINARY = ("body", "answer")


def keep(recording: Recording, operation: str, passage: Passage) -> None:
    """Unless the proxy has closed meanwhile, after which nothing would delete it."""
    texts = {key: b64encode(getattr(passage, key)).decode() for key in BINARY}
    sealed = seal(asdict(passage) | texts)
    listening = Recording.objects.filter(id=recording.id).exclude(listens_until=None)
    with transaction.atomic():
        if listening.update(size=F("size") + len(sealed)):
            recording.passages.create(operation=operation, status=passage.status, sealed=sealed)


def of(recording: Recording) -> list[Passage]:
    opened = (unseal(each.sealed) for each in recording.passages.order_by("id"))
    return [Passage(**each | {key: b64decode(each[key]) for key in BINARY}) for each in opened]
