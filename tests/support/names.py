"""A real name server on loopback."""

import socketserver
import threading

import dns.message
import dns.resolver
import dns.rrset
import pytest


@pytest.fixture
def txt_records(monkeypatch):
    """The TXT records, by name, of a name server on loopback."""
    records = {}

    def answer(request, client, _server):
        reply = dns.message.make_response(dns.message.from_wire(request[0]))
        name = reply.question[0].name
        if text := records.get(str(name)):
            reply.answer.append(dns.rrset.from_text(name, 0, "IN", "TXT", f'"{text}"'))
        request[1].sendto(reply.to_wire(), client)

    with socketserver.UDPServer(("127.0.0.1", 0), answer) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        resolver = dns.resolver.Resolver(configure=False)
        resolver.port, resolver.nameservers = server.server_address[1], ["127.0.0.1"]
        monkeypatch.setattr(dns.resolver, "default_resolver", resolver)
        yield records
        server.shutdown()
