"""What libcurl does with awkward addresses, certificates and surroundings, all on loopback."""

import os
import resource
import socket
from contextlib import ExitStack
from io import FileIO
from ipaddress import ip_network
from time import sleep

import pycurl
import pytest
from django.core.exceptions import ValidationError

from portal.network.client import Client, Line, fetch
from portal.network.messages import Failure, Request, Tls
from portal.network.policy import LOOPBACK, PUBLIC
from registry.services.addresses import check_endpoint, portal_policy
from tests.certification.engine.credentials.support import Holder
from tests.support.hostile import MISBEHAVIOURS, OK, saying
from tests.support.servers import serve

SPELLINGS = {
    "167772161": "10.0.0.1",
    "0xa000001": "10.0.0.1",
    "012.0.0.1": "10.0.0.1",
    "0xA.0.0.0x1": "10.0.0.1",
    "10.1": "10.0.0.1",
    "%31%30.0.0.1": "10.0.0.1",
    "0": "0.0.0.0",
    "0251.0376.0.1": "169.254.0.1",
    "[::ffff:a00:1]": "::ffff:10.0.0.1",
    "[0:0:0:0:0:FFFF:127.0.0.1]": "::ffff:127.0.0.1",
    "[64:ff9b::10.0.0.1]": "64:ff9b::a00:1",
    "[FE80::1]": "fe80::1",
}


@pytest.fixture
def names(monkeypatch):
    """A stand-in for the resolver, which knows these names and numbers only."""
    known, real = {}, socket.getaddrinfo

    def look_up(host, port, **options):
        hosts = known.get(host, [host])
        return [
            e for each in hosts for e in real(each, port, flags=socket.AI_NUMERICHOST, **options)
        ]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    return known


@pytest.fixture
def witness():
    calls = []
    with serve(lambda call: calls.append(call) or (200, "text/plain", "seen")) as url:
        yield url, calls


@pytest.mark.parametrize(("spelling", "meant"), SPELLINGS.items())
def test_an_oddly_spelt_address_is_judged_by_what_it_means(monkeypatch, names, spelling, meant):
    judged = []

    def never_open(_line, _purpose, to):
        judged.append((to.addr[0], PUBLIC.admits(*to.addr[:2])))
        return pycurl.SOCKET_BAD

    monkeypatch.setattr(Line, "_open_socket", never_open)
    with pytest.raises(ValidationError, match=r"private address|has no address"):
        check_endpoint(f"http://{spelling}/")
    fetch(Request("GET", f"http://{spelling}/"), PUBLIC)
    assert set(judged) == {(meant, False)}


def test_a_name_with_one_private_address_among_public_ones_is_refused(names):
    names["mixed.example"] = ["172.32.0.1", "10.0.0.1"]
    with pytest.raises(ValidationError, match="private address"):
        check_endpoint("http://mixed.example/")


def test_a_name_that_changes_its_address_after_the_check_gets_no_call(settings, names, witness):
    url, calls = witness[0].replace("127.0.0.1", "localhost"), witness[1]
    settings.ALLOWED_NETWORKS = (ip_network("127.0.0.2/32"),)
    names["localhost"] = ["127.0.0.2"]  # libcurl has its own answer, which is 127.0.0.1
    assert [host for host, _ in check_endpoint(url)] == ["127.0.0.2"]
    assert (fetch(Request("GET", url), portal_policy()).failure, calls) == (Failure.FORBIDDEN, [])
    assert fetch(Request("GET", url), LOOPBACK).body == b"seen"


def test_no_proxy_or_password_is_taken_from_the_environment(monkeypatch, tmp_path, witness):
    (netrc := tmp_path / ".netrc").write_text("default login operator password private\n")
    for name in ("http_proxy", "https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"):
        monkeypatch.setenv(name, witness[0])
    for name, value in {"no_proxy": "", "NO_PROXY": "", "HOME": tmp_path, "NETRC": netrc}.items():
        monkeypatch.setenv(name, str(value))
    own = Holder("service")
    with (
        serve(lambda call: (200, "text/plain", str(call.headers["Authorization"]))) as plain,
        saying(OK + b"Content-Length: 0\r\n\r\n", holder=own) as secure,
    ):
        assert fetch(Request("GET", plain), LOOPBACK).body == b"None"
        trusting = Tls(ca=own.certificate.encode())
        assert fetch(Request("GET", secure), LOOPBACK, tls=trusting).status == 200
    assert witness[1] == []


@pytest.mark.parametrize(
    ("days", "host", "is_trusted", "cause"),
    [
        (1, "127.0.0.1", False, "local issuer"),
        (-1, "127.0.0.1", True, "expired"),
        (1, "localhost", True, "name"),
    ],
)
def test_nothing_is_sent_to_one_who_shows_a_bad_certificate(days, host, is_trusted, cause):
    authority = Holder("authority")
    tls = Tls(ca=authority.certificate.encode()) if is_trusted else None
    with saying(OK + b"\r\n", holder=Holder("service", authority, days=days)) as url:
        response = fetch(Request("GET", url.replace("127.0.0.1", host)), LOOPBACK, tls=tls)
    assert (response.failure, response.status) == (Failure.UNREACHABLE, 0)
    assert cause in response.cause


@pytest.mark.parametrize("name", [each for each in MISBEHAVIOURS if each.startswith("endless ")])
def test_headers_without_end_are_cut_off_before_they_fill_the_memory(name):
    with MISBEHAVIOURS[name]() as url:
        response = fetch(Request("GET", url), LOOPBACK, timeout=5)
    assert response.failure not in (None, Failure.TIMED_OUT)
    assert len(response.head) < 8 << 20


@pytest.mark.parametrize("low", [0, 2, 4])
def test_a_call_is_awaited_calmly_in_a_process_with_a_thousand_sockets(monkeypatch, low):
    """libcurl leaves out of `select` each descriptor that is too high for it."""
    looks, finished = [], Client.finished
    monkeypatch.setattr(Client, "finished", lambda *given: looks.append(1) or finished(*given))
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    with serve(lambda call: sleep(0.1) or (200, "text/plain", "late")) as url, ExitStack() as held:
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(limits[0], 2_000), limits[1]))
        held.callback(resource.setrlimit, resource.RLIMIT_NOFILE, limits)
        opened = [held.enter_context(FileIO(os.devnull)) for _ in range(1_100)]
        for each in opened[:low]:
            each.close()
        response = fetch(Request("GET", url), LOOPBACK, timeout=30)
    assert (response.body, response.seconds < 25) == (b"late", True)
    assert len(looks) < 50 + 2_000 * response.seconds
