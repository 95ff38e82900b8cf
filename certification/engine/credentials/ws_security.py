"""The WS-Security header: a timestamp, a UsernameToken and an X.509 signature."""

import hashlib
import secrets
from base64 import b64encode
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from lxml import etree

from certification.engine.bindings.soap.mime import unpacked
from certification.engine.credentials.model import CredentialError, Signature, UsernameToken
from portal.network.messages import Request
from registry.descriptions.files.xml import Element, namespace_of, parser, qualified, tag_of

OASIS = "http://docs.oasis-open.org/wss/2004/01/oasis-200401-wss-"
WSSE = f"{OASIS}wssecurity-secext-1.0.xsd"
WSU = f"{OASIS}wssecurity-utility-1.0.xsd"
PASSWORD = f"{OASIS}username-token-profile-1.0#Password"
BASE64 = f"{OASIS}soap-message-security-1.0#Base64Binary"
X509 = f"{OASIS}x509-token-profile-1.0#X509v3"
LIFETIME = timedelta(minutes=5)
MOMENT = "%Y-%m-%dT%H:%M:%SZ"


class Security:
    def __init__(self, token: UsernameToken | None, signature: Signature | None) -> None:
        self._token, self._seal = token, None
        if signature:
            from certification.engine.credentials.sealing import Seal

            self._seal = Seal(signature, qualified(WSU, "Id"))

    def secured(self, request: Request) -> Request:
        envelope = _envelope_of(request)
        try:
            root = etree.fromstring(envelope, parser(huge=True))
        except etree.XMLSyntaxError:
            return request  # broken on purpose, so that the service cannot get as far as a header
        self._secure(root)
        secured = etree.tostring(root, encoding="UTF-8", xml_declaration=True)
        return replace(request, body=(request.body or b"").replace(envelope, secured, 1))

    def _secure(self, root: Element) -> None:
        name = qualified(namespace_of(tag_of(root)), "Header")
        if (header := root.find(name)) is None:
            root.insert(0, header := root.makeelement(name))
        header[:] = [each for each in header if each.tag != qualified(WSSE, "Security")]
        parts = [*root[1:], *header]
        prefixes = {"wsse": WSSE, "wsu": WSU}
        security = etree.SubElement(header, qualified(WSSE, "Security"), nsmap=prefixes)
        now = datetime.now(UTC)
        if not self._token or self._token.timestamp:
            timestamp = _add(security, WSU, "Timestamp")
            _add(timestamp, WSU, "Created", now.strftime(MOMENT))
            _add(timestamp, WSU, "Expires", (now + LIFETIME).strftime(MOMENT))
        if self._token:
            _add_token(security, self._token, now.strftime(MOMENT))
        if self._seal:
            # An attribute that their schema does not foresee would spoil the service's own headers.
            parts = [p for p in parts if p.getparent() is root or "/addressing}" in tag_of(p)]
            parts += security
            token = _add(security, WSSE, "BinarySecurityToken", self._seal.certificate)
            token.attrib.update(
                {"EncodingType": BASE64, "ValueType": X509, qualified(WSU, "Id"): "certificate"}
            )
            pointer = _add(self._seal.sign(security, parts), WSSE, "SecurityTokenReference")
            _add(pointer, WSSE, "Reference", URI="#certificate", ValueType=X509)


def _envelope_of(request: Request) -> bytes:
    body = request.body or b""
    content_type = dict(request.header_pairs).get("Content-Type", "")
    if content_type.startswith("multipart/related"):
        body = unpacked(content_type, body)[0].content
    if b":Envelope" not in body:
        raise CredentialError(
            "WS-Security is for SOAP services. Take 'username_token' and 'signature' out of the "
            "credentials."
        )
    return body


def _add_token(security: Element, given: UsernameToken, created: str) -> None:
    nonce, password = secrets.token_bytes(16), given.password
    if given.digest:
        password = b64encode(hashlib.sha1(nonce + (created + password).encode()).digest()).decode()
    token = _add(security, WSSE, "UsernameToken")
    _add(token, WSSE, "Username", given.username)
    _add(token, WSSE, "Password", password, Type=PASSWORD + ("Digest" if given.digest else "Text"))
    _add(token, WSSE, "Nonce", b64encode(nonce).decode(), EncodingType=BASE64)
    _add(token, WSU, "Created", created)


def _add(parent: Element, namespace: str, name: str, text: str = "", **attributes: str) -> Element:
    child = etree.SubElement(parent, qualified(namespace, name), attributes)
    child.text = text or None
    return child
