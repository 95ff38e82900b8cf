"""Once this is imported, every name and address leads to 127.0.0.1 and no name server is asked.

The address policy then decides on the port. The sandbox imports this too.
"""

import socket

import dns.resolver
import pycurl

from portal.network.client import Line


def _addresses(_host, port, *arguments, real=socket.getaddrinfo, **named):
    return real("127.0.0.1", port, *arguments, **named)


def _line(line, *arguments, real=Line.__init__, **named):
    real(line, *arguments, **named)
    line.curl.setopt(pycurl.CONNECT_TO, ["::127.0.0.1:"])  # libcurl looks names up by itself


def _no_records(_resolver, name, *_, **__):
    dns.name.from_text(name)
    raise dns.resolver.NXDOMAIN


socket.getaddrinfo, Line.__init__ = _addresses, _line
dns.resolver.Resolver.resolve = _no_records
