"""Which rows other rows rest on, by every foreign key that there is now or comes later."""

from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.deletion import get_candidate_relations_to_delete


def unreferenced(rows: QuerySet[Any], *behaviours: object) -> QuerySet[Any]:
    """Those at which no foreign key with one of these `on_delete` behaviours points."""
    relations: Any = get_candidate_relations_to_delete(rows.model._meta)
    for each in relations:
        if each.on_delete in behaviours:
            pointing = each.related_model._base_manager.filter(**{each.field.name: OuterRef("pk")})
            rows = rows.filter(~Exists(pointing))
    return rows
