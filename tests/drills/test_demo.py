"""The demo, killed and started again."""

import signal
import socket
import time

import jwt
import pytest
import requests

from portal.demo.examples.catalogue import EXAMPLES, HOTEL, TRAVEL
from portal.demo.examples.choices import LISTED
from portal.demo.seeding import EMAIL, PASSWORD
from tests.support.portals import Portal
from tests.support.processes import wait_until

DRIFTING = EXAMPLES["locator"].title  # its story of releases goes on after the auditions
PASSING = [each for each in EXAMPLES.values() if each.in_demo and not each.fault]
CORRECT = sorted(each.title for each in (*PASSING, *LISTED.values(), HOTEL, TRAVEL))


def demo_session(portal):
    session = requests.Session()
    portal.post_form(session, "/accounts/login/", login=EMAIL, password=PASSWORD)
    return session


def verdicts(portal, session):
    services = portal.results("services/?mine=true", session)
    runs = {e["name"]: portal.results(f"services/{e['id']}/runs/", session) for e in services}
    return {name: [run["verdict"] for run in runs[name]] for name in runs.keys() - {DRIFTING}}


def has_settled(portal, session):
    """The travel services are submitted last, once their hotel is listed."""
    time.sleep(2)  # each look costs the portal twenty requests
    found = verdicts(portal, session)
    return TRAVEL.title in found and all(each and all(each) for each in found.values())


def certificates_of(portal):
    certificates = portal.results("certificates/")
    return [each for each in certificates if each["claims"]["service"] != DRIFTING]


@pytest.mark.timeout(600)
def test_the_demo_survives_a_kill_adds_nothing_twice_and_closes_its_account(tmp_path):
    portal = Portal(tmp_path, "--demo")
    with portal.started() as process:
        session = demo_session(portal)
        wait_until(
            lambda: any(run["state"] == "running" for run in portal.results("runs/", session))
        )
        process.kill()
    assert PASSWORD in portal.log.read_text()

    with portal.started() as process:
        wait_until(lambda: has_settled(portal, session), 420)
        services, certificates = portal.results("services/"), certificates_of(portal)
        runs = verdicts(portal, session)
        keys = jwt.PyJWKSet.from_dict(requests.get(f"{portal.url}/.well-known/jwks.json").json())
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 0
    assert [each["name"] for each in services if each["name"] != DRIFTING] == CORRECT
    assert (runs["Old Town Library"], runs["Hasty Travel"]) == (["passed"], ["failed"])
    tokens = [certificate["jws"] for certificate in certificates]
    claims = [jwt.decode(t, keys[jwt.get_unverified_header(t)["kid"]], ["ES256"]) for t in tokens]
    assert sorted(each["service"] for each in claims) == CORRECT

    old_port = int((portal.data / "demo.port").read_text())
    with socket.create_server(("127.0.0.1", old_port)), portal.started() as process:
        assert certificates_of(portal) == certificates
        assert verdicts(portal, session) == runs
        new_port = (portal.data / "demo.port").read_text()
        assert all(f":{new_port}/" in each["endpoint"] for each in portal.results("services/"))
        process.terminate()
        assert process.wait(30) == 0

    portal.options.remove("--demo")
    with portal.started():
        for visitor in (session, demo_session(portal)):
            assert visitor.get(f"{portal.url}/api/v1/runs/").status_code == 401
    assert "Traceback" not in portal.log.read_text()
