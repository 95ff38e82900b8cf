"""A real browser's live page, as its rights come and go."""

from playwright.sync_api import expect

from tests.browser.steps import sign_up
from tests.support.portals import Portal


def test_signing_out_in_one_tab_closes_the_others_socket_for_good(chromium, tmp_path):
    portal = Portal(tmp_path)
    with portal.started(), chromium.new_context() as context:
        context.set_default_timeout(60_000)
        other, page, errors = context.new_page(), context.new_page(), []
        page.on("pageerror", errors.append)
        sign_up(other, portal)
        other.goto(f"{portal.url}/accounts/logout/")
        with page.expect_websocket() as opening:
            page.goto(f"{portal.url}/services/")
        page.wait_for_load_state("networkidle")
        assert not opening.value.is_closed()

        with opening.value.expect_event("close"):
            other.locator("main").get_by_role("button", name="Sign out").click()
        expect(page.locator("[data-live]")).to_have_count(0, timeout=60_000)
    assert errors == []
