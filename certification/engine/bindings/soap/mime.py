"""The multipart bodies of MTOM and of SOAP with attachments."""

import base64
import hashlib
from dataclasses import dataclass
from email import message_from_bytes
from urllib.parse import unquote

from certification.engine.bindings.content_types import content_type_of
from registry.descriptions.files.xml import Element

XOP_INCLUDE = "{http://www.w3.org/2004/08/xop/include}Include"
ROOT_ID = "envelope@audition.invalid"


@dataclass(frozen=True, slots=True)
class MimePart:
    content_id: str
    content_type: str
    content: bytes


def unpacked(content_type: str, body: bytes) -> list[MimePart]:
    """The parts, with the root first. Empty if the body has none."""
    message = message_from_bytes(f"Content-Type: {content_type}\r\n\r\n".encode() + body)
    parts = [
        MimePart(
            str(part["Content-ID"] or "").strip("<> "), str(part["Content-Type"] or ""), content
        )
        for part in message.walk()
        if part is not message and isinstance(content := part.get_payload(decode=True), bytes)
    ]
    start = content_type_of(content_type).start
    return sorted(parts, key=lambda part: bool(start) and part.content_id != start)


def packed(parts: list[MimePart], parameters: str) -> tuple[str, bytes]:
    """The content type and the body."""
    boundary = hashlib.sha256(b"".join(part.content for part in parts)).hexdigest()[:32]
    pieces = [
        f"--{boundary}\r\nContent-Type: {part.content_type}\r\n"
        f"Content-Transfer-Encoding: binary\r\nContent-ID: <{part.content_id}>\r\n\r\n".encode()
        + part.content
        + b"\r\n"
        for part in parts
    ]
    content_type = f'multipart/related; boundary="{boundary}"; start="<{ROOT_ID}>"; {parameters}'
    return content_type, b"".join(pieces) + f"--{boundary}--\r\n".encode()


def inline_binaries(envelope: Element, parts: list[MimePart]) -> str:
    """Puts each optimised value back as base64. Says which one is missing, if any."""
    contents = {unquote(part.content_id): part.content for part in parts}
    for include in list(envelope.iterdescendants(XOP_INCLUDE)):
        reference = include.get("href", "")
        content = contents.get(unquote(reference.removeprefix("cid:")))
        if content is None:
            return f"the attachment '{reference}' is missing"
        parent = next(include.iterancestors())
        parent.remove(include)
        parent.text = base64.b64encode(content).decode()
    return ""
