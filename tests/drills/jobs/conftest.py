from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.support.portals import ALLOW_LOOPBACK, Portal

expect.set_options(timeout=60_000)


@pytest.fixture
def variables():
    """The portal's settings, which a module may give."""
    return {}


@pytest.fixture
def portal(tmp_path, variables):
    """Freshly installed, with no demo."""
    with (portal := Portal(tmp_path, *ALLOW_LOOPBACK, **variables)).started():
        yield portal
    assert "Traceback" not in portal.log.read_text()


@pytest.fixture
def browse(portal, chromium):
    """Each call opens another person's browser, signed in if it is given their session."""
    complaints = []

    def new_page(session=None):
        context = stack.enter_context(chromium.new_context(base_url=portal.url))
        cookies = session.cookies.items() if session else ()
        context.add_cookies([{"name": n, "value": v, "url": portal.url} for n, v in cookies])
        context.set_default_timeout(60_000)
        page = context.new_page()
        page.on("pageerror", complaints.append)
        page.on("console", lambda line: "Security Policy" in line.text and complaints.append(line))
        return page

    with ExitStack() as stack:
        yield new_page
    assert not complaints
