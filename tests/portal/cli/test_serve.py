import json
import socket
import stat
import subprocess

import pytest
import requests
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.actors.providers import files
from tests.support.portals import ALLOW_LOOPBACK, Portal
from tests.support.processes import free_port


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
