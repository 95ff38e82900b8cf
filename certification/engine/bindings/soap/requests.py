"""Writes the requests of one signature."""

import base64
import uuid
from urllib.parse import quote

from certification.engine.bindings.soap.markup import escaped
from certification.engine.bindings.soap.mime import ROOT_ID, MimePart, packed
from certification.engine.bindings.soap.versions import SOAP11
from certification.engine.bindings.soap.writer import Writer
from portal.network.messages import Request
from registry.descriptions.files.xml import qualified
from registry.descriptions.formats.wsdl.model import Signature
from registry.descriptions.formats.xsd.standard import ADDRESSING
from registry.descriptions.values.shapes import Fields, Value

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
PRINTABLE = "".join(chr(code) for code in range(32, 127) if chr(code) not in '"\\')


class RequestWriter:
    def __init__(self, signature: Signature, writer: Writer, endpoint: str) -> None:
        self.signature = signature
        self.endpoint = endpoint
        self._writer = writer
        self._message = message = signature.input
        self._body = writer.record(message.body)
        self._holder = writer.prefixes.name(message.holder)
        self._style = f' soap:encodingStyle="{writer.version.encoding}"' * message.encoded
        self._outside = {*message.attachments, *filter(None, [message.header_field])}
        # With WS-Addressing, an action in HTTP must be the one in the header.
        action = signature.soap_action and (
            signature.addressing_action if signature.addressing else signature.soap_action
        )
        action = quote(action, safe=PRINTABLE)
        is_old = writer.version is SOAP11
        self._action_headers = (f'SOAPAction: "{action}"',) if is_old else ()
        self._action = f'; action="{action}"' if action and not is_old else ""
        self._content_type = writer.version.content_type + self._action
        self._headers = (f"Content-Type: {self._content_type}", *self._action_headers)

    def request(self, inputs: Fields, envelope: bytes | None = None) -> Request:
        envelope = envelope or self.envelope(inputs)
        if not (self._message.attachments or self.signature.binding.mtom):
            return Request("POST", self.endpoint, self._headers, envelope)
        content_type, body = self._multipart(envelope, inputs)
        headers = (f"Content-Type: {content_type}", "MIME-Version: 1.0", *self._action_headers)
        return Request("POST", self.endpoint, headers, body)

    def envelope(self, inputs: Fields, message_id: uuid.UUID | None = None) -> bytes:
        header = self._addressing(message_id or uuid.uuid4()) if self.signature.addressing else ""
        if self._outside:
            if (given := inputs.get(self._message.header_field)) is not None:
                header += self._writer.record(self._message.header).round(given)
            inputs = {key: value for key, value in inputs.items() if key not in self._outside}
        if self._holder:
            body = f"<{self._holder}{self._style}{self._body.content(inputs)}</{self._holder}>"
        else:
            body = self._body.children(inputs)
        inside = f"<soap:Body>{body}</soap:Body>"
        if header:
            inside = f"<soap:Header>{header}</soap:Header>{inside}"
        declarations = self._writer.prefixes.declarations(inside)
        return f"{DECLARATION}<soap:Envelope{declarations}>{inside}</soap:Envelope>".encode()

    def _addressing(self, message_id: uuid.UUID) -> str:
        namespace = self.signature.addressing
        anonymous = namespace + ("/anonymous" if namespace == ADDRESSING else "/role/anonymous")
        values = {
            "Action": self.signature.addressing_action,
            "MessageID": message_id.urn,
            "ReplyTo": {"Address": anonymous},
            "To": self.endpoint or anonymous,
        }
        return "".join(self._address(namespace, name, value) for name, value in values.items())

    def _address(self, namespace: str, name: str, value: Value) -> str:
        tag = self._writer.prefixes.name(qualified(namespace, name))
        if isinstance(value, str):
            return f"<{tag}>{escaped(value)}</{tag}>"
        return (
            f"<{tag}>{''.join(self._address(namespace, *each) for each in value.items())}</{tag}>"
        )

    def _multipart(self, envelope: bytes, inputs: Fields) -> tuple[str, bytes]:
        media_type = self._writer.version.media_type
        if not self._message.attachments:
            root_type = f'application/xop+xml; charset=utf-8; type="{media_type}"'
            parameters = f'type="application/xop+xml"; start-info="{media_type}"{self._action}'
            return packed([MimePart(ROOT_ID, root_type, envelope)], parameters)
        parts = [MimePart(ROOT_ID, self._content_type, envelope)]
        for name, declared in self._message.attachments.items():
            if inputs.get(name) is not None:
                is_exact = declared and "*" not in declared and declared.isprintable()
                kind = declared if is_exact else "application/octet-stream"
                content_id = f"{quote(name)}={len(parts)}@audition.invalid"
                parts.append(MimePart(content_id, kind, _bytes(inputs[name])))
        return packed(parts, f'type="{media_type}"')


def _bytes(value: Value) -> bytes:
    try:
        return base64.b64decode(str(value), validate=True)
    except ValueError:
        return str(value).encode(errors="replace")
