"""A loan-approval process, tested in a browser on a whole portal."""

import re

from playwright.sync_api import expect

from tests.actors.composers import loan_files
from tests.browser.conftest import page  # noqa: F401
from tests.browser.steps import sign_up
from tests.support.portals import Portal


def upload(page, files):  # noqa: F811
    chosen = [{"name": name, "mimeType": "text/xml", "buffer": content} for name, content in files]
    page.get_by_label("Files or a zip").set_input_files(chosen)
    page.get_by_role("button", name="Upload").click()


def test_injection_shows_an_unhandled_fault_and_stored_cases_catch_a_threshold(
    tmp_path,
    page,  # noqa: F811
):
    portal, status = Portal(tmp_path), page.locator("#status")
    approve = page.locator('[data-activity="Approve"]')
    with portal.started():
        sign_up(page, portal)
        page.get_by_role("link", name="Processes").click()
        page.get_by_role("link", name="Upload a process").click()
        upload(page, loan_files())
        page.get_by_role("button", name="Generate cases").click()
        expect(status).to_contain_text("new cases")
        page.get_by_role("button", name="Run all cases").click()
        expect(status.get_by_role("heading")).to_have_text("Passed")
        expect(approve).to_have_class(re.compile("covered$"))
        expect(page.locator(".process .missed")).to_have_count(0)

        page.get_by_role("link", name="Approve, reached").press("Enter")
        expect(page.get_by_label("Failure")).to_be_checked()
        page.get_by_role("button", name="Inject").click()
        expect(status.get_by_role("heading")).to_have_text("Failed")
        expect(approve).to_have_class(re.compile("found"))
        expect(page.locator(".process").get_by_text("Unhandled fault")).to_be_visible()
        expect(page.locator("#results")).to_contain_text("partnerUnreachable from Approve")

        page.get_by_role("link", name="Upload a new version").click()
        upload(page, loan_files(b"10001")[:1])
        expect(page.locator('[data-activity="IsSmall"]')).to_have_class(re.compile("changed"))
        page.get_by_role("button", name="Run all cases").click()
        expect(status.get_by_role("heading")).to_have_text("Failed")
        expect(page.get_by_role("row", name="The way at IsSmall else then").first).to_be_visible()
    assert "Traceback" not in portal.log.read_text()
