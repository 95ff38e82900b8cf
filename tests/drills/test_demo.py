"""The demo, killed and started again."""

import signal
import socket

import jwt
import pytest
import requests

from portal.demo.examples.catalogue import EXAMPLES
from portal.demo.examples.choices import LISTED
from portal.demo.seeding import EMAIL, PASSWORD
from tests.portals import Portal
from tests.support.processes import wait_until

IN_DEMO = [example for example in EXAMPLES.values() if example.in_demo]
PASSING = [each for each in (*IN_DEMO, EXAMPLES["locator"]) if not each.fault]
CORRECT = sorted(each.title for each in (*PASSING, *LISTED.values()))


def demo_session(portal):
    session = requests.Session()
    portal.post_form(session, "/accounts/login/", login=EMAIL, password=PASSWORD)
    return session


def auditions(portal, session):
    """Without the checks of the demo's contract, which go on for ever, or its recording."""
    runs = portal.results("runs/", session)
    return [run for run in runs if run["purpose"] not in ("check", "recording")]


@pytest.mark.timeout(240)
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
        wait_until(lambda: all(run["verdict"] for run in auditions(portal, session)), 120)
        services, certificates = portal.results("services/"), portal.results("certificates/")
        runs = auditions(portal, session)
        keys = jwt.PyJWKSet.from_dict(requests.get(f"{portal.url}/.well-known/jwks.json").json())
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 0
    assert [service["name"] for service in services] == CORRECT
    tokens = [certificate["jws"] for certificate in certificates]
    claims = [jwt.decode(t, keys[jwt.get_unverified_header(t)["kid"]], ["ES256"]) for t in tokens]
    assert sorted(each["service"] for each in claims) == CORRECT

    old_port = int((portal.data / "demo.port").read_text())
    with socket.create_server(("127.0.0.1", old_port)), portal.started() as process:
        assert portal.results("certificates/") == certificates
        assert len(auditions(portal, session)) == len(runs)
        new_port = (portal.data / "demo.port").read_text()
        assert all(f":{new_port}/" in each["endpoint"] for each in portal.results("services/"))
        process.terminate()
        assert process.wait(30) == 0

    portal.options.remove("--demo")
    with portal.started():
        for visitor in (session, demo_session(portal)):
            assert visitor.get(f"{portal.url}/api/v1/runs/").status_code == 401
    assert "Traceback" not in portal.log.read_text()
