"""The append-only log of decisions and changes of rights."""

from collections.abc import Iterable
from uuid import UUID

from django.db.models import Model

from portal.accounts.models import AuditEntry, Organisation, User


def record(
    actor: User | None, action: str, subject: Model, text: str, parties: Iterable[Organisation] = ()
) -> None:
    """In the caller's transaction. Each party's log shows it, and the operator sees all."""
    ids: set[UUID | None] = {each.id for each in parties}
    AuditEntry.objects.bulk_create(
        AuditEntry(
            actor=actor.email if actor else "",
            action=action,
            organisation=party,
            subject=str(subject.pk),
            text=text,
        )
        for party in ids or {None}
    )
