"""Steers PostgreSQL to the plans that the indexes were made for."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

# A rare term is followed to its entries. For a common one, the entries are walked in order until
# the page is full. Either beats a pass over all entries, or starting parallel workers.
SETTINGS = ("enable_hashjoin", "enable_mergejoin", "jit", "max_parallel_workers_per_gather")


@contextmanager
def by_index() -> Iterator[None]:
    if connection.vendor != "postgresql":
        yield
        return
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("; ".join(f"SET LOCAL {each} = 0" for each in SETTINGS))
        yield
