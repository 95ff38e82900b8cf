"""Fails a test that connects beyond loopback, before anything is sent."""

import socket
from ipaddress import ip_address

import pycurl
import pytest

from portal.network.client import Line


def is_local(address):
    """Whether a socket address is on loopback, or is the path of a Unix socket."""
    if not isinstance(address, tuple):
        return True
    try:
        host = ip_address(address[0])
    except ValueError:
        return address[0] == "localhost"
    return (getattr(host, "ipv4_mapped", None) or host).is_loopback


@pytest.fixture(autouse=True)
def _loopback_only():
    strays = []

    def guarded(method):
        def call(self, *arguments):
            if is_local(arguments[-1]):
                return method(self, *arguments)
            strays.append(arguments[-1])
            raise PermissionError(f"A test may not reach {arguments[-1]}.")

        return call

    # libcurl connects in C, out of sight of the socket module, so its callback is guarded too.
    def open_socket(line, purpose, to, original=Line._open_socket):
        opened = original(line, purpose, to)
        if opened == pycurl.SOCKET_BAD or is_local(to.addr):
            return opened
        opened.close()
        strays.append(to.addr)
        return pycurl.SOCKET_BAD

    with pytest.MonkeyPatch.context() as patch:
        for name in ("connect", "connect_ex", "sendto"):
            patch.setattr(socket.socket, name, guarded(getattr(socket.socket, name)))
        patch.setattr(Line, "_open_socket", open_socket)
        yield
    assert not strays, f"The test tried to reach beyond loopback: {strays}"
