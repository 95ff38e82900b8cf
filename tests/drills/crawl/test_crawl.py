"""Every page, as each role: accessible, with no broken link, error or foreign asset.

With CRAWL_SCREENSHOTS=FOLDER, it also saves screenshots and contact sheets there.
"""

import os
import re
import sqlite3
import sys
from contextlib import closing
from functools import partial
from ipaddress import ip_network
from operator import itemgetter
from pathlib import Path

import pytest
from django.db import connection, transaction
from django.urls import get_resolver

from tests.drills.crawl import stages
from tests.drills.crawl.album import Album
from tests.drills.crawl.inspecting import Inspector
from tests.drills.crawl.urls import ERRORS
from tests.drills.crawl.walking import Walker
from tests.frontend.access.test_walk import AREAS, routes_under
from tests.support.processes import free_port, is_listening, running, wait_until

STAGES = {
    "empty": stages.empty,
    "full": stages.full,
    **{name: partial(stages.of_area, area) for name, area in AREAS.items()},
    "breach": stages.breach,
    "signing-in": stages.signing_in,
}
FOR_PROGRAMS = re.compile(r"\^?(api/v1/(?!docs)|demo/|mocks/|adapters/|recording-proxy/)")
# These have no page of their own.
LEADING_ON = {
    "accounts/two-factor/",
    "accounts/password/set/",
    "processes/<uuid:process_id>/",
    "services/<uuid:service_id>/certificate/",
}


@pytest.fixture
def served(tmp_path):
    """The address of a portal that has no worker, and the file from which it reads its rows."""
    port, rows = free_port(), tmp_path / "crawled.sqlite3"
    variables = {"DJANGO_SETTINGS_MODULE": f"{__package__}.settings", "CRAWLED": str(rows)}
    command = [sys.executable, "-m", "uvicorn", "portal.asgi:application", f"--port={port}"]
    with running([*command, "--log-level=warning"], env=os.environ | variables):
        wait_until(lambda: is_listening(port), 60, "the portal")
        yield f"http://127.0.0.1:{port}", rows


def staged(arrange, examples, rows):
    """Writes the stage's rows to the server's file, and leaves the test's database empty."""
    with transaction.atomic():
        stage = arrange(examples)
        image = connection.connection.serialize()
        transaction.set_rollback(True)
    # Into the same file, because the server's websockets keep their connection to it.
    with closing(sqlite3.connect(":memory:")) as fresh, closing(sqlite3.connect(rows)) as served:
        fresh.deserialize(image)
        fresh.backup(served)
    return stage


@pytest.mark.timeout(3600)
@pytest.mark.usefixtures("db", "short_auditions")
def test_every_page_is_reached_and_sound(chromium, served, examples, settings):
    settings.ALLOWED_NETWORKS, settings.DEMO_PORT = (ip_network("127.0.0.0/8"),), examples.port
    (url, rows), folder = served, os.environ.get("CRAWL_SCREENSHOTS")
    album = Album(Path(folder)) if folder else None
    walker, inspector = Walker(url), Inspector(chromium, url, album)

    for name, arrange in STAGES.items():
        inspector.leave()
        stage = staged(arrange, examples, rows)
        pages = walker.pages(stage, is_thorough=name in ("empty", "full"))
        for role, match, address in sorted(pages, key=itemgetter(0)):
            title = f"{name}-{role}-{match.view_name.replace(':', '-')}"
            inspector.inspect(stage.sessions[role], address, title)
    inspector.inspect(None, "/nowhere/", "not-found")
    for error in ERRORS:
        inspector.inspect(None, f"/errors/{error}/", f"error-{error}")
    if album:
        album.make_sheets()

    routes = {route for route, _ in routes_under(get_resolver()) if not FOR_PROGRAMS.match(route)}
    missed = routes - walker.reached - (walker.leading_on & LEADING_ON)
    faults = [
        *walker.faults,
        *inspector.faults,
        *(f"{e} was never reached" for e in sorted(missed)),
    ]
    print(f"{len(routes)} routes, and {inspector.pages} pages in the browser")
    assert not faults, "\n".join(faults)
