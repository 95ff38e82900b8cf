import hashlib
from base64 import b64decode, b64encode
from datetime import UTC, datetime

import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from lxml import etree
from zeep.exceptions import SignatureVerificationFailed
from zeep.wsse.signature import MemorySignature

from certification.engine.bindings.soap.mime import ROOT_ID, MimePart, packed, unpacked
from certification.engine.credentials.ws_security import WSU
from portal.network.messages import Request
from tests.certification.engine.credentials.support import OK, Holder
from tests.certification.engine.credentials.test_http import signer_of
from tests.support.servers import serve

PASSWORD = "pä<ss&word"
USER = {"username": "ann", "password": PASSWORD}
WSDL = """<definitions xmlns="http://schemas.xmlsoap.org/wsdl/" targetNamespace="urn:t"
  xmlns:t="urn:t" xmlns:s="http://schemas.xmlsoap.org/wsdl/soap/">
<types><schema xmlns="http://www.w3.org/2001/XMLSchema" targetNamespace="urn:t">
  <element name="say" type="string"/></schema></types>
<message name="m"><part name="p" element="t:say"/></message>
<portType name="P"><operation name="say"><input message="t:m"/><output message="t:m"/></operation>
</portType>
<binding name="B" type="t:P"><s:binding transport="http://schemas.xmlsoap.org/soap/http"/>
<operation name="say"><s:operation soapAction="say"/><input><s:body use="literal"/></input>
<output><s:body use="literal"/></output></operation></binding></definitions>"""
ENVELOPE = (
    '<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/">'
    '<s:Body><say xmlns="urn:t">hello</say></s:Body></s:Envelope>'
)


@pytest.fixture
def received(run):
    """The envelopes of a passing run against a service that echoes each one in a header."""

    def envelopes(credentials):
        bodies = []

        def service(call):
            bodies.append(call.body)
            return (
                200,
                "text/xml",
                ENVELOPE.replace("hello", f"hello {len(bodies)}"),
                {"X-Echo": repr(call.body)},
            )

        with serve(service) as url:
            outcome = run(url, credentials, interface=WSDL)
        assert (outcome.status, len(bodies) > 1) == (0, True)
        return list(map(etree.fromstring, bodies)), outcome.told

    return envelopes


@pytest.mark.parametrize("kind", ["text", "digest"])
def test_each_call_has_a_username_token_of_its_own(received, kind):
    envelopes, _ = received({"username_token": USER | {"password_type": kind}})
    tokens = [each.find("{*}Header/{*}Security/{*}UsernameToken") for each in envelopes]
    for username, password, nonce, created in tokens:
        digest = hashlib.sha1(b64decode(nonce.text) + (created.text + PASSWORD).encode()).digest()
        assert username.text == "ann"
        assert password.text == (PASSWORD if kind == "text" else b64encode(digest).decode())
        assert password.get("Type").endswith(f"#Password{kind.title()}")
        assert abs(datetime.now(UTC) - datetime.fromisoformat(created.text)).seconds < 120
    assert len({token[2].text for token in tokens}) == len(tokens)


def test_an_echoed_digest_is_masked(received):
    envelopes, told = received({"username_token": USER | {"password_type": "digest"}})
    assert "PasswordDigest" in told
    assert not [each for each in envelopes if each.findtext(".//{*}Password") in told]


@pytest.mark.parametrize("is_rsa", [True, False])
def test_zeep_verifies_the_signature_over_body_timestamp_and_token(received, authority, is_rsa):
    holder = Holder("signer", authority, rsa.generate_private_key(65537, 2048) if is_rsa else None)
    envelopes, _ = received({"signature": holder.identity, "username_token": USER})
    parts = [f"{{{WSU}}}Timestamp", envelopes[0].find(".//{*}UsernameToken").tag]
    verifier = MemorySignature(None, holder.certificate, required_signed=parts)
    for envelope in envelopes:
        verifier.verify(envelope)
    assert envelope.findtext(".//{*}BinarySecurityToken") in holder.certificate.replace("\n", "")
    envelope.find("{*}Body")[0].text = "tampered with"
    with pytest.raises(SignatureVerificationFailed):
        verifier.verify(envelope)


def test_a_multipart_request_keeps_its_attachments():
    attachment = MimePart("file", "application/octet-stream", b"\0\r\n\xff")
    content_type, body = packed([MimePart(ROOT_ID, "text/xml", ENVELOPE.encode()), attachment], "")
    request = Request("POST", "http://127.0.0.1:1/", (f"Content-Type: {content_type}",), body)
    signed = signer_of({"username_token": USER | {"timestamp": False}}).sign(request)
    root, kept = unpacked(content_type, signed.body)
    [token] = etree.fromstring(root.content).find("{*}Header/{*}Security")
    assert (token[0].text, kept) == ("ann", attachment)


def test_a_rest_service_is_not_called_with_ws_security(run):
    with serve(lambda _call: OK) as url:
        outcome = run(url, {"username_token": USER})
    assert (outcome.status, outcome.report["calls"]) == (3, 0)
    assert "WS-Security is for SOAP" in outcome.told
