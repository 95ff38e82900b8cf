"""Ways of asking that stay quick on large tables."""

from typing import Any

from django.core.cache.backends.locmem import LocMemCache
from django.db.models import Model, Q

# For figures that take long to work out. Each process has its own, so that it is never away.
remembered = LocMemCache("remembered", {})


def any_of(model: type[Model], *conditions: Q) -> Q:
    """As `|`, but each condition may use an index of its own, also on another table."""
    rows: Any = model._default_manager.order_by()
    first, *others = (rows.filter(each).values("pk") for each in conditions)
    return Q(pk__in=first.union(*others, all=True))
