"""How many queries each page and API route makes. `queries/` has the counts, by area.

After a change, `PIN_QUERIES=1` writes the new counts there, and `git diff` shows them.
"""

import json
import os
from ipaddress import ip_network
from pathlib import Path

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from tests.frontend.access.cast import assemble
from tests.frontend.access.routes import AREAS, readable
from tests.support.twins import multiply

PINNED = Path(__file__).with_name("queries")
ROLES = ("provider", "subscriber", "certifier", "body", "operator")


def visits_in(area):
    """Each role has rows of its own in a list, so all read those. One reads the rest."""
    for address, admitted in readable(area).items():
        roles = [each for each in ROLES if each in admitted]
        yield from ((address, role) for role in (roles[:1] if "{" in address else roles))


def counts(visits, clients, values):
    found = {}
    for address, role in visits:
        with CaptureQueriesContext(connection) as queries:
            answer = clients[role].get(address.format_map(values))
        assert answer.status_code not in (403, 404), f"{address} as {role}"
        found[address, role] = len(queries)
        connection.queries_log.clear()
    return found


@pytest.mark.usefixtures("db", "short_auditions")
@pytest.mark.parametrize("area", AREAS)
def test_each_route_makes_its_pinned_queries_however_many_rows_there_are(settings, examples, area):
    settings.ALLOWED_NETWORKS = (ip_network("127.0.0.0/8"),)
    cast, clients = assemble(examples), {role: Client() for role in ROLES}
    values = AREAS[area].scene(cast)
    for role, client in clients.items():
        client.force_login(getattr(cast, role))
    visits = list(visits_in(area))
    multiply()
    counts(visits, clients, values)  # a first visit may work something out, and keep it

    few = counts(visits, clients, values)
    multiply()
    many = counts(visits, clients, values)
    many |= counts([each for each in visits if many[each] > few[each]], clients, values)

    assert {visit: f"{few[visit]} to {n}" for visit, n in many.items() if n > few[visit]} == {}
    most = {address: max(n for (a, _), n in many.items() if a == address) for address, _ in many}
    pins = PINNED / f"{area}.json"
    if os.environ.get("PIN_QUERIES"):
        pins.write_text(json.dumps(most, indent=2, sort_keys=True) + "\n")
    pinned = json.loads(pins.read_text()) if pins.exists() else {}
    assert most == pinned, "If these are meant, run this test again with PIN_QUERIES=1."
