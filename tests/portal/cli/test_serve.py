import json
import signal
import socket
import stat
import subprocess

import jwt
import pytest
import requests
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from portal.demo.examples.catalogue import EXAMPLES
from portal.demo.examples.choices import LISTED
from portal.demo.seeding import EMAIL, PASSWORD
from tests.portals import ALLOW_LOOPBACK, Portal
from tests.providers import files
from tests.support.processes import free_port, wait_until

IN_DEMO = [example for example in EXAMPLES.values() if example.in_demo]
PASSING = [each for each in (*IN_DEMO, EXAMPLES["locator"]) if not each.fault]
CORRECT = sorted(each.title for each in (*PASSING, *LISTED.values()))


@pytest.fixture(scope="module")
def portal(tmp_path_factory):
    portal = Portal(tmp_path_factory.mktemp("portal"), *ALLOW_LOOPBACK)
    with portal.started():
        yield portal


def refusal(portal, *options):
    ended = subprocess.run(
        [*portal.command, *options], env=portal.environment, capture_output=True, text=True
    )
    assert ended.returncode == 2
    return ended.stderr


def demo_session(portal):
    session = requests.Session()
    portal.post_form(session, "/accounts/login/", login=EMAIL, password=PASSWORD)
    return session


def test_a_port_or_data_folder_in_use_is_named(portal):
    assert f"Port {portal.port} on 127.0.0.1 cannot be used" in refusal(portal)
    assert "is in use by another portal" in refusal(portal, "--port", str(free_port()))


def test_wrong_options_are_explained(portal):
    assert "Write it like 10.0.0.0/8" in refusal(portal, "--allow-network", "intranet")
    assert "listens on 127.0.0.1 only" in refusal(portal, "--demo", "--host", "0.0.0.0")


def test_only_the_data_folder_is_written_and_it_is_private(portal):
    assert {path.name for path in portal.folder.iterdir()} == {"data", "portal.log"}
    for path in (portal.data, *portal.data.iterdir()):
        assert not path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO), path


def test_static_files_need_no_build_step(portal):
    assert "--accent" in requests.get(f"{portal.url}/static/frontend/audition.css").text


def test_an_oversized_request_is_refused_before_it_is_sent(portal):
    with socket.create_connection(("127.0.0.1", portal.port)) as connection:
        connection.sendall(b"POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 999999999\r\n\r\n.")
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_a_runs_socket_opens_only_for_its_owner_from_the_portals_own_pages(portal, examples):
    owner, outsider = portal.sign_up("owner"), portal.sign_up("outsider")
    upload = [("files", each) for each in files()]
    fields = {"endpoint": examples.endpoint("postage-overcharges"), "side_effects": "true"}
    owner.post(f"{portal.url}/api/v1/services/", fields, files=upload).raise_for_status()
    [run] = portal.results("runs/", owner)

    def listen(session, origin):
        cookie = "; ".join(f"{name}={value}" for name, value in session.cookies.items())
        address = f"ws://127.0.0.1:{portal.port}/ws/runs/{run['id']}/"
        with connect(address, origin=origin, additional_headers={"Cookie": cookie}) as channel:
            return [json.loads(message) for message in channel]

    assert listen(owner, portal.url)[-1]["verdict"] == "failed"
    [caught_up] = listen(owner, portal.url)
    assert "POST-2" in "".join(caught_up["findings"].values())
    for session, origin in [
        (outsider, portal.url),
        (requests.Session(), portal.url),
        (owner, f"http://127.0.0.1:{examples.port}"),
        (owner, None),
    ]:
        with pytest.raises(InvalidStatus, match="404"):
            listen(session, origin)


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
