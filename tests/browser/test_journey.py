"""A provider's whole way through the portal, in a real browser, on each deployment."""

import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from portal.demo.examples.catalogue import EXAMPLES
from tests.browser.steps import sign_up
from tests.portals import ALLOW_LOOPBACK, Portal

pytestmark = pytest.mark.timeout(240)


@pytest.fixture(params=["embedded", "postgresql and redis"])
def portal(request, tmp_path):
    variables = {}
    if request.param != "embedded":
        variables["DATABASE_URL"] = request.getfixturevalue("postgres_url")
        variables["REDIS_URL"] = request.getfixturevalue("redis_url")
    portal = Portal(tmp_path, *ALLOW_LOOPBACK, **variables)
    with ExitStack() as stack:
        stack.enter_context(portal.started())
        if variables:
            stack.enter_context(portal.worker_and_beat())
        yield portal
    assert "Traceback" not in portal.log.read_text()


def submit(page, examples, slug):
    page.get_by_role("link", name="Submit a service").click()
    page.get_by_label("Files or a zip").set_input_files(
        list(EXAMPLES[slug].specification.iterdir())
    )
    page.get_by_label("Endpoint", exact=True).fill(examples.endpoint(slug))
    page.get_by_label("safe to test").check()
    page.get_by_label("Name", exact=True).fill(EXAMPLES[slug].title)
    page.get_by_role("button", name="Submit for audition").click()
    page.wait_for_url("**/runs/*/")
    page.evaluate("window.neverReloaded = true")


def search(page, words):
    page.get_by_role("link", name="Directory").first.click()
    page.get_by_role("searchbox").fill(words)
    page.get_by_role("button", name="Search").click()
    page.wait_for_url("**/directory/?q=*")


def test_a_correct_service_is_certified_live_and_a_faulty_one_is_not_listed(portal, page, examples):
    sign_up(page, portal)
    submit(page, examples, "library")
    expect(page.locator("#status.running progress")).to_have_attribute(
        "value", re.compile("^[1-9]")
    )
    expect(page.get_by_role("link", name="View the certificate")).to_be_visible()
    assert page.evaluate("window.neverReloaded")
    page.get_by_role("link", name="View the certificate").click()
    expect(page.locator(".diploma")).to_contain_text("provided by Acme Books")
    expect(page.locator(".diploma")).to_contain_text(portal.url)
    search(page, "riverside")
    expect(page.get_by_role("link", name="Riverside Library")).to_be_visible()

    submit(page, examples, "library-lends-when-suspended")
    expect(page.get_by_role("heading", name="Failed")).to_be_visible()
    assert page.evaluate("window.neverReloaded")
    musts = page.locator(".finding .badge.must").count()
    expect(page.locator("#announcer")).to_contain_text(f"Failed. Findings: {musts}.")
    finding = page.locator(".finding", has_text="borrow was accepted in state 'suspended'").first
    finding.locator("summary").last.click()
    expect(finding.locator("details[open]")).to_contain_text("borrowResponse")
    search(page, "library")
    expect(page.get_by_role("link", name="Riverside Library")).to_be_visible()
    expect(page.get_by_role("link", name="Hilltop Library")).to_have_count(0)


def test_a_page_catches_up_after_the_portal_is_killed_and_keeps_what_was_opened(
    tmp_path, page, examples
):
    portal = Portal(tmp_path, *ALLOW_LOOPBACK)
    with portal.started() as process:
        sign_up(page, portal)
        submit(page, examples, "library-lends-when-suspended")
        expect(page.locator("#status.running")).to_be_visible()
        process.kill()
        expect(page.get_by_text("The connection was lost")).to_be_visible()
    with portal.started():
        page.locator(".finding summary").last.click()
        expect(page.get_by_role("heading", name="Failed")).to_be_visible()
        expect(page.get_by_text("The connection was lost")).to_be_hidden()
        expect(page.locator(".finding details[open]")).to_have_count(1)
        assert page.evaluate("window.neverReloaded")

        examples.switch("library-lends-when-suspended", "library")
        page.get_by_role("button", name="Run again").click()
        page.get_by_role("heading", name="Run 2").wait_for()
        page.reload()
        expect(page.get_by_role("link", name="View the certificate")).to_be_visible()
