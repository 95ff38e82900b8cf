"""Deletes many rows without keeping other writers waiting."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet

BATCH = 100


def delete_in_batches(rows: QuerySet[Any]) -> None:
    """Each batch is judged again in its own transaction, so a row that came into use stays."""
    while batch := list(rows.order_by().values_list("pk", flat=True)[:BATCH]):
        with transaction.atomic():
            rows.filter(pk__in=batch).delete()
