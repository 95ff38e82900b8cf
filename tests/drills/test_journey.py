"""A provider's way through a portal that has separate workers, or that is killed."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import page  # noqa: F401
from tests.browser.steps import sign_up, submit, submit_a_correct_and_a_faulty_service
from tests.support.portals import ALLOW_LOOPBACK, Portal

pytestmark = pytest.mark.timeout(240)


def test_the_journey_is_the_same_on_postgresql_and_redis(
    tmp_path,
    postgres_url,
    redis_url,
    page,  # noqa: F811
    examples,
):
    portal = Portal(tmp_path, *ALLOW_LOOPBACK, DATABASE_URL=postgres_url, REDIS_URL=redis_url)
    with portal.started(), portal.worker_and_beat():
        submit_a_correct_and_a_faulty_service(page, portal, examples)
    assert "Traceback" not in portal.log.read_text()


def test_a_page_catches_up_after_the_portal_is_killed_and_keeps_what_was_opened(
    tmp_path,
    page,  # noqa: F811
    examples,
):
    portal = Portal(tmp_path, *ALLOW_LOOPBACK)
    with portal.started() as process:
        sign_up(page, portal)
        submit(page, examples, "library-lends-when-suspended")
        expect(page.locator("#status.running")).to_be_visible()
        process.kill()
        expect(page.get_by_text("The connection was lost")).to_be_visible()
    with portal.started():
        # Until then the page may show a finding of the killed attempt, which goes.
        expect(page.get_by_text("The connection was lost")).to_be_hidden()
        page.locator(".finding summary").last.click()
        expect(page.get_by_role("heading", name="Failed")).to_be_visible()
        expect(page.locator(".finding details[open]")).to_have_count(1)
        assert page.evaluate("window.neverReloaded")

        examples.switch("library-lends-when-suspended", "library")
        page.get_by_role("button", name="Run again").click()
        page.get_by_role("heading", name="Run 2").wait_for()
        page.reload()
        expect(page.get_by_role("link", name="View the certificate")).to_be_visible()
