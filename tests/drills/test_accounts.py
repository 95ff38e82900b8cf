"""A whole portal, set up as its operator would."""

import re
import subprocess

import requests

from tests.portals import AUDITION, Portal
from tests.support.processes import wait_until

PASSWORD = "correct horse staple"


def statuses_from(portal, addresses):
    url = f"{portal.url}/api/v1/services/"
    return [requests.get(url, headers={"X-Forwarded-For": each}).status_code for each in addresses]


def test_the_printed_link_makes_an_operator_and_the_worker_sends_mail(tmp_path, mailbox):
    portal, operator, ada = (
        Portal(tmp_path, AUDITION_MAIL_URL=mailbox.url, AUDITION_INCOMING_LIMITS="read=20/hour"),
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
        assert "You have no services yet" in portal.post_form(ada, link).text

        dismiss = [AUDITION, "operator", "--data", portal.data, "--dismiss", "op@x.example"]
        subprocess.run(dismiss, env=portal.environment, check=True)
        assert operator.get(f"{portal.url}/operator/").status_code == 404

        assert statuses_from(portal, [f"192.0.2.{each}" for each in range(20)])[-1] == 429
        assert requests.get(f"{portal.url}/healthz").status_code == 200


def test_a_named_proxy_is_believed_about_the_last_hop_only(tmp_path):
    portal = Portal(tmp_path, AUDITION_PROXIES="127.0.0.1", AUDITION_INCOMING_LIMITS="read=1/hour")
    with portal.started():
        addresses = ["192.0.2.1", "192.0.2.2", "192.0.2.3, 192.0.2.2"]
        assert statuses_from(portal, addresses) == [200, 200, 429]
