"""A subscriber chooses a service, agrees a contract, and handles alerts until they resolve."""

import json
import re

import pytest
import requests
from playwright.sync_api import expect
from standardwebhooks.webhooks import Webhook

from tests.browser.steps import follow, press, search, shows, sign_up
from tests.drills.jobs.rates import FEW_CALLS, UPLOAD, Banks
from tests.support.processes import wait_until
from tests.support.servers import serve

CHECKS = 180_000  # milliseconds in which two checks are surely made


@pytest.fixture
def variables(mailbox):
    return FEW_CALLS | {"AUDITION_MAIL_URL": mailbox.url}


def mail_to(mailbox, name):
    return [each for each in mailbox.messages if each["To"] == f"{name}@example.org"]


def join(page, portal, mailbox, name):
    sign_up(page, portal, name.title(), f"{name}@example.org")
    [mail, *_] = wait_until(lambda: mail_to(mailbox, name), 60, "the mail")
    page.goto(re.search(r"http\S+/accounts/\S+", mail.get_content())[0])
    page.locator("main form button").click()
    expect(page.locator("h1")).to_have_text(name.title())


def list_banks(provider, portal, url):
    """Through the API, with the cookies of the provider's browser. Varna has only an interface."""
    session, api = requests.Session(), f"{portal.url}/api/v1"
    session.cookies.update({each["name"]: each["value"] for each in provider.context.cookies()})
    session.headers["X-CSRFToken"] = session.cookies["audition_csrf"]
    for name, files in (("Varna", UPLOAD[:1]), ("Sofia", UPLOAD)):
        fields = {"endpoint": f"{url}/{name}", "name": f"{name} Bank", "public_files": "true"}
        service = session.post(f"{api}/services/", fields, files=files).json()
    offer = f"{api}/monitoring/{service['id']}/offer/"
    session.patch(offer, json={"policy": "trials"}).raise_for_status()


def try_one_that_offers_no_suite(shop, provider):
    follow(shop, "Directory")
    shows(shop, "2 services")
    follow(shop, "Varna Bank")
    follow(shop, "Draft a contract")
    press(shop, "Ask to try it")
    follow(provider, "Home")
    shows(provider, "Shop asks to try Varna Bank")
    provider.get_by_role("link", name="Answer").click()
    provider.get_by_label("Tests by others").select_option("trials")
    provider.locator("button[value=offer]").click()
    shows(provider, "Saved.")
    follow(shop, "Draft a contract")
    follow(shop, "Record a suite")
    press(shop, "Record")
    follow(shop, "See the suite")
    follow(shop, "Try it in a contract")
    press(shop, "Save the draft")
    press(shop, "Discard")
    press(shop, "Yes, discard")
    shows(shop, "The draft is discarded.")


def choose(shop):
    search(shop, "sofia lev")
    follow(shop, "Sofia Bank")
    follow(shop, "View the certificate")
    expect(shop.locator(".diploma")).to_contain_text("provided by Atlas")
    shop.go_back()


def propose(shop):
    follow(shop, "Draft a contract")
    expect(shop.get_by_label("Last day")).to_be_hidden()
    shop.get_by_label("Check every").select_option("10")
    press(shop, "Save the draft")
    follow(shop, "Add objectives")
    shop.get_by_label("Limit").fill("1 s")
    press(shop, "Add the objective")
    press(shop, "Try the suites")
    expect(shop.locator("#contract .badge.passed")).to_be_visible()
    press(shop, "Propose the contract")
    expect(shop.locator("h1")).to_contain_text("Proposed")


def add_webhook(shop, url, calls):
    """Gives its signing key."""
    follow(shop, "Alerts")
    follow(shop, "Addresses and deliveries")
    shop.get_by_label("Send by").select_option("webhook")
    shop.get_by_label("Address", exact=True).fill(url)
    press(shop, "Add it and send a code")
    wait_until(lambda: calls, 60, "the code")
    shop.get_by_label("Code sent to").fill(json.loads(calls.pop().body)["data"]["code"])
    press(shop, "Confirm")
    return shop.locator("#addresses details code").text_content()


def agree(provider, shop):
    follow(provider, "Contracts")
    provider.locator("#contracts h2 a").click()
    press(provider, "Accept")
    search(shop, "sofia")
    follow(shop, "Sofia Bank")
    shop.locator("section", has_text="Your contracts").get_by_role("link").click()
    expect(shop.locator("h1")).to_contain_text("Active")
    expect(shop.locator("#contract .badge.passed").first).to_be_visible(timeout=CHECKS)


def handle(shop, banks):
    banner = shop.locator("#alert-banner")
    banks.wrong.add("Sofia")
    expect(banner).to_contain_text("Wrong behaviour in Sofia Bank", timeout=CHECKS)
    follow(shop, "Wrong behaviour in Sofia Bank")
    expect(shop.locator(".compared td")).to_contain_text(["1.96", "19.6"])
    shows(shop, "Atlas has this alert too")
    press(shop, "Acknowledge")
    expect(banner).to_be_hidden()
    press(shop, "Mute")
    press(shop, "Unmute")
    follow(shop, "The latest check")
    expect(shop.locator("h1")).to_contain_text("Failed")
    shop.go_back()

    banks.wrong.clear()
    banks.slow.add("Sofia")
    expect(shop.locator("h1")).to_contain_text("Resolved", timeout=CHECKS)
    expect(banner).to_contain_text("Slowness in Sofia Bank", timeout=CHECKS)
    banks.slow.clear()
    expect(banner).to_be_hidden(timeout=CHECKS)
    follow(shop, "Compliance report")
    shop.get_by_text("The same as a table").click()
    expect(shop.locator("#figures")).to_contain_text("failed")
    shows(shop, "Wrong behaviour")
    follow(shop, "Alerts")
    follow(shop, "Open")
    shows(shop, "No open alerts")


def assert_told_once_by_each_channel(mailbox, calls, key):
    def subjects():
        told = (each["Subject"] for each in mail_to(mailbox, "shop"))
        return sorted(each for each in told if each.startswith(("Alert", "Resolved")))

    wait_until(lambda: len(calls) >= 4 and len(subjects()) >= 4, 60, "the messages")
    events = [Webhook(key).verify(each.body, dict(each.headers)) for each in calls]
    assert sorted((each["type"], each["data"]["kind"]) for each in events) == [
        (f"alert.{event}", kind)
        for event in ("opened", "resolved")
        for kind in ("behaviour", "slowness")
    ]
    assert subjects() == [
        f"{event}: {kind} in Sofia Bank"
        for event in ("Alert", "Resolved")
        for kind in ("Slowness", "Wrong behaviour")
    ]


@pytest.mark.timeout(900)
def test_a_subscriber_agrees_a_contract_and_sees_its_alerts_through(portal, browse, mailbox):
    provider, shop, banks, calls = browse(), browse(), Banks(), []
    with serve(banks) as url, serve(lambda call: calls.append(call) or (204, "", "")) as hook:
        join(provider, portal, mailbox, "atlas")
        list_banks(provider, portal, url)
        join(shop, portal, mailbox, "shop")
        try_one_that_offers_no_suite(shop, provider)
        choose(shop)
        propose(shop)
        key = add_webhook(shop, hook, calls)
        agree(provider, shop)
        handle(shop, banks)
        assert_told_once_by_each_channel(mailbox, calls, key)
