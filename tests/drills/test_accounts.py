"""A whole portal, set up as its operator would."""

import re
import subprocess

import requests
from playwright.sync_api import expect

from tests.browser.conftest import page  # noqa: F401
from tests.browser.steps import sign_up
from tests.support.portals import AUDITION, Portal
from tests.support.processes import wait_until

PASSWORD = "correct horse staple"


def statuses_from(portal, addresses):
    url = f"{portal.url}/api/v1/services/"
    return [requests.get(url, headers={"X-Forwarded-For": each}).status_code for each in addresses]


def test_the_printed_link_makes_an_operator_and_the_worker_sends_mail(tmp_path, mailbox):
    portal, operator, ada = (
        Portal(tmp_path, AUDITION_MAIL_URL=mailbox.url, AUDITION_INCOMING_LIMITS="read=30/hour"),
        requests.Session(),
        requests.Session(),
    )
    with portal.started():
        link = re.search(r"/accounts/invitations/\S+", portal.log.read_text())[0]
        fields = {"organisation": "Acme", "password1": PASSWORD}
        assert portal.post_form(operator, link, email="op@x.example", **fields).url.endswith(
            "/operator/"
        )
        portal.post_form(ada, "/accounts/signup/", email="ada@x.example", **fields)
        wait_until(lambda: mailbox.messages, 30, "the mail")
        link = re.search(r"/accounts/\S+", mailbox.messages[0].get_content())[0]
        assert "Start as a provider" in portal.post_form(ada, link).text
        again = portal.post_form(
            requests.Session(), "/accounts/signup/", email="ada@x.example", **fields
        )
        assert "Look in your mail" in again.text, "a stranger learns of no account"
        fields = {"login": "ada@x.example", "password": PASSWORD}
        signed_in = portal.post_form(requests.Session(), "/accounts/login/", **fields)
        assert signed_in.url == f"{portal.url}/"

        dismiss = [AUDITION, "operator", "--data", portal.data, "--dismiss", "op@x.example"]
        subprocess.run(dismiss, env=portal.environment, check=True)
        assert operator.get(f"{portal.url}/operator/").status_code == 404

        assert statuses_from(portal, [f"192.0.2.{each}" for each in range(30)])[-1] == 429
        assert requests.get(f"{portal.url}/healthz").status_code == 200


def test_the_api_can_be_browsed_and_tried_under_the_content_security_policy(tmp_path, page):  # noqa: F811
    with (portal := Portal(tmp_path)).started():
        sign_up(page, portal)
        page.goto(f"{portal.url}/api/v1/docs/")
        page.get_by_placeholder("Filter by tag").fill("organisations")
        page.locator("#operations-organisations-organisations_create button").first.click()
        page.get_by_role("button", name="Try it out").click()
        page.get_by_role("button", name="Execute").click()
        expect(page.locator(".live-responses-table tbody .response-col_status")).to_have_text("201")


def test_a_named_proxy_is_believed_about_the_last_hop_only(tmp_path):
    portal = Portal(tmp_path, AUDITION_PROXIES="127.0.0.1", AUDITION_INCOMING_LIMITS="read=1/hour")
    with portal.started():
        addresses = ["192.0.2.1", "192.0.2.2", "192.0.2.3, 192.0.2.2"]
        assert statuses_from(portal, addresses) == [200, 200, 429]
