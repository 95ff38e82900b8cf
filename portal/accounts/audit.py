"""The log of decisions and changes of rights. Triggers in the database keep it append-only."""

from collections.abc import Iterable
from uuid import UUID

from django.db.models import Model, Q, QuerySet

from portal.accounts.models import AuditEntry, Organisation, User
from portal.live import announce

OPERATOR_TOPIC = "operator"


def record(
    actor: User | None, action: str, subject: Model, text: str, parties: Iterable[Organisation] = ()
) -> None:
    """In the caller's transaction. Each party's log shows it, and the operator sees all."""
    ids = {each.id for each in parties}
    logs: list[UUID | None] = [*ids] or [None]
    AuditEntry.objects.bulk_create(
        AuditEntry(
            actor=actor.email if actor else "",
            action=action,
            organisation=party,
            subject=str(subject.pk),
            text=text,
            is_copy=number > 0,
        )
        for number, party in enumerate(logs)
    )
    announce(OPERATOR_TOPIC, *ids)


def log_of(organisation: Organisation) -> QuerySet[AuditEntry]:
    return AuditEntry.objects.filter(organisation=organisation.id)


def whole_log() -> QuerySet[AuditEntry]:
    return AuditEntry.objects.filter(is_copy=False)


def search(entries: QuerySet[AuditEntry], query: str) -> QuerySet[AuditEntry]:
    """Each word is in an entry's text, actor or action, or is the id of its subject."""
    for word in query.replace("\0", " ").split()[:10]:
        in_words = Q(text__icontains=word) | Q(actor__icontains=word) | Q(action__icontains=word)
        entries = entries.filter(in_words | Q(subject=word))
    return entries
