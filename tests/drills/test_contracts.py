"""A subscriber hears of a drift, with a real worker, beat, mail server and webhook receiver."""

import json
import re

import pytest
import requests
from playwright.sync_api import expect
from standardwebhooks.webhooks import Webhook

from portal.demo.scenes.drift import SUITE
from tests.browser.conftest import page  # noqa: F401
from tests.portals import ALLOW_LOOPBACK, Portal
from tests.providers import files
from tests.support.processes import wait_until
from tests.support.servers import serve

PASSWORD = "correct horse staple"


def mail_to(mailbox, name):
    return [each for each in mailbox.messages if each["To"] == f"{name}@example.org"]


def sign_up(page, portal, mailbox, name):  # noqa: F811
    page.goto(f"{portal.url}/accounts/signup/")
    page.get_by_label("Organisation").fill(name.title())
    page.get_by_label("Email").fill(f"{name}@example.org")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign up").click()
    wait_until(lambda: mail_to(mailbox, name), 30, "the mail")
    page.goto(re.search(r"http\S+/accounts/\S+", mail_to(mailbox, name)[0].get_content())[0])
    page.locator("main form button").click()


def list_locator(portal, mailbox, examples):
    """As its provider, who lets anyone try it. Gives the provider's session."""
    provider = requests.Session()
    account = {"organisation": "Atlas", "email": "atlas@example.org", "password1": PASSWORD}
    portal.post_form(provider, "/accounts/signup/", **account)
    wait_until(lambda: mail_to(mailbox, "atlas"), 30, "the mail")
    portal.post_form(provider, re.search(r"/accounts/\S+", mailbox.messages[0].get_content())[0])
    provider.headers["X-CSRFToken"] = provider.cookies["audition_csrf"]
    upload = [("files", each) for each in files("locator", (SUITE.name, SUITE.read_bytes()))]
    fields = {"endpoint": examples.endpoint("locator"), "name": "Locator", "public_files": "true"}
    service = provider.post(f"{portal.url}/api/v1/services/", fields, files=upload).json()
    offer = f"{portal.url}/api/v1/monitoring/{service['id']}/offer/"
    provider.patch(offer, json={"policy": "trials"}).raise_for_status()
    wait_until(lambda: portal.results("certificates/"), 90, "the certificate")
    return provider


def add_webhook(page, portal, url, calls):  # noqa: F811
    """Gives its signing key."""
    page.goto(f"{portal.url}/alerts/addresses/")
    page.get_by_label("Send by").select_option("webhook")
    page.get_by_label("Address", exact=True).fill(url)
    page.get_by_role("button", name="Add it").click()
    wait_until(lambda: calls, 30, "the code")
    page.get_by_label("Code sent to").fill(json.loads(calls.pop().body)["data"]["code"])
    page.get_by_role("button", name="Confirm", exact=True).click()
    return page.locator("#addresses details code").text_content()


def propose(page, portal):  # noqa: F811
    page.goto(f"{portal.url}/directory/")
    page.get_by_role("link", name="Locator").click()
    page.get_by_role("link", name="Draft a contract").click()
    page.get_by_label("Check every").select_option("10")
    page.get_by_role("button", name="Save the draft").click()
    page.get_by_role("link", name="Add objectives").click()
    page.get_by_label("Limit").fill("200 ms")
    page.get_by_role("button", name="Add the objective").click()
    page.get_by_role("button", name="Try the suites").click()
    expect(page.locator("#contract .badge.passed")).to_be_visible()
    page.get_by_role("button", name="Propose the contract").click()
    expect(page.locator("h1")).to_contain_text("Proposed")


@pytest.mark.timeout(400)
def test_a_drift_is_told_once_by_each_channel_and_resolves(tmp_path, page, mailbox, examples):  # noqa: F811
    portal, calls = Portal(tmp_path, *ALLOW_LOOPBACK, AUDITION_MAIL_URL=mailbox.url), []
    with portal.started(), serve(lambda call: calls.append(call) or (204, "", "")) as hook:
        provider = list_locator(portal, mailbox, examples)
        sign_up(page, portal, mailbox, "shop")
        verifier = Webhook(add_webhook(page, portal, hook, calls))
        propose(page, portal)
        [contract] = portal.results("contracts/", provider)
        provider.post(f"{portal.url}/api/v1/contracts/{contract['id']}/accept/").raise_for_status()
        expect(page.locator("#contract .badge.passed").first).to_be_visible()
        page.evaluate("window.neverReloaded = true")

        banner = page.locator("#alert-banner")
        examples.release_locator("1.3")
        expect(banner).to_contain_text("Wrong behaviour in Locator")
        examples.slow_down("locator", 0.3)
        expect(banner).to_contain_text("Slowness in Locator", timeout=120_000)
        examples.slow_down("locator", 0)
        examples.release_locator("1.1")
        expect(banner).to_be_hidden()
        assert page.evaluate("window.neverReloaded")

        def subjects():
            told = (each["Subject"] for each in mail_to(mailbox, "shop"))
            return sorted(each for each in told if each.startswith(("Alert", "Resolved")))

        wait_until(lambda: len(calls) >= 4 and len(subjects()) >= 4, 30, "the messages")
        page.goto(f"{portal.url}/alerts/")
        page.get_by_role("link", name="Wrong behaviour").click()
        expect(page.locator(".compared td")).to_have_text([re.compile("EU"), re.compile("IT")])

    events = [verifier.verify(each.body, dict(each.headers)) for each in calls]
    assert sorted((each["type"], each["data"]["kind"]) for each in events) == [
        (f"alert.{event}", kind)
        for event in ("opened", "resolved")
        for kind in ("behaviour", "slowness")
    ]
    assert subjects() == [
        f"{event}: {kind} in Locator"
        for event in ("Alert", "Resolved")
        for kind in ("Slowness", "Wrong behaviour")
    ]
    assert "Traceback" not in portal.log.read_text()
