"""A REST service behind a key, with an operation that needs a value from its provider."""

import re

from playwright.sync_api import expect

from tests.browser.steps import sign_up
from tests.samples.ledger import ACCOUNT, FILES, KEY, ledger
from tests.support.portals import ALLOW_LOOPBACK, Portal
from tests.support.servers import serve


def test_a_folder_a_key_and_a_working_value_lead_to_a_certificate(tmp_path, page):
    for name, content in [*FILES, (".git/HEAD", b"litter")]:
        (path := tmp_path / "ledger" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    portal = Portal(tmp_path, *ALLOW_LOOPBACK)
    with portal.started(), serve(ledger) as url:
        sign_up(page, portal)
        page.get_by_role("link", name="Submit a service").click()
        page.get_by_label("Or a folder").set_input_files(tmp_path / "ledger")
        expect(page.locator("[name=paths]")).to_have_value(re.compile("ledger/types/ledger.yaml"))
        page.get_by_label("Endpoint", exact=True).fill(url)
        expect(page.get_by_label("Key's value")).to_be_hidden()
        page.get_by_role("checkbox", name="API key").check()
        page.get_by_label("Key's name").fill("X-Key")
        page.get_by_label("Key's value").fill(KEY)
        page.get_by_role("button", name="Submit for audition").click()

        expect(page.get_by_role("heading", name="Inconclusive")).to_be_visible()
        setback = page.get_by_role("article", name="getStatement")
        expect(setback).to_contain_text("No such account for •••")
        setback.get_by_label("account", exact=True).fill(ACCOUNT)
        page.get_by_role("button", name="Save the values and run again").click()
        page.get_by_role("link", name="View the certificate").click()
        page.get_by_role("link", name="See the service").click()
        page.get_by_role("link", name="listBranches").click()
        expect(page.get_by_text("2 to 40 characters")).to_be_visible()
    assert "Traceback" not in portal.log.read_text()
    assert KEY not in portal.log.read_text()
