"""A portal that is full, made once and then recalled."""

import json

from django.db import connection, transaction

from benchmarks.scale.directory import Directory
from benchmarks.scale.monitoring import Monitoring
from benchmarks.scale.staging import stage
from portal.accounts.models import User
from tests.support.twins import multiply

FULL_PAGE = 50


def populated(record, size):
    """Gives the users by role, and each area's values. `record` is a file that keeps the latter."""
    is_filled = record.exists()
    staged = json.loads(record.read_text()) if is_filled else {}
    with transaction.atomic():
        cast = stage(staged)
        if not is_filled:
            _fill(size, cast, staged)
    record.write_text(json.dumps(staged, indent=1))
    if not is_filled:
        connection.cursor().execute("VACUUM ANALYZE")
    return vars(cast) | {"small firm": User.objects.get(email="firm1@example.org")}, staged


def _fill(size, cast, staged):
    directory = Directory(size, cast, staged)
    monitoring = Monitoring(directory)
    multiply(FULL_PAGE, without=("uddi", "runs", "contracts", "alerts", "specifications"))
    with connection.cursor() as cursor:
        cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")
        # Checking each foreign key row by row would take longer than all the rest.
        cursor.execute("SET LOCAL session_replication_role = replica")
        cursor.execute("SET LOCAL maintenance_work_mem = '1GB'")
        cursor.execute("SET LOCAL jit = off")
    directory.fill()
    monitoring.fill()
