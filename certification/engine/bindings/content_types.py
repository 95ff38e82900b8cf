"""The Content-Type header, and the text of a body that it labels."""

import re
from dataclasses import dataclass
from email.message import Message
from email.utils import collapse_rfc2231_value
from functools import lru_cache

from registry.descriptions.formats.openapi.media_types import essence, is_json

WHOLE_PAGE = re.compile(r"(?is)\s*(?>(?:<\?xml[^>]*>|<!--.*?-->)\s*)*+<(!doctype html|html)\b")
PAGE_TYPES = frozenset({"text/html", "application/xhtml+xml"})


@dataclass(frozen=True, slots=True)
class ContentType:
    """`charset` is as stated, and `codec` is Python's for it, if it has one for such text."""

    media_type: str
    is_json: bool
    charset: str | None
    codec: str | None
    start: str  # the id of a multipart body's root

    def text(self, body: bytes) -> str:
        return body.decode(self.codec or "utf-8", "replace")


@lru_cache(maxsize=256)
def content_type_of(header: str) -> ContentType:
    message = Message()
    message["Content-Type"] = header
    charset = message.get_content_charset()
    start = collapse_rfc2231_value(message.get_param("start", "")).strip("<>")
    return ContentType(essence(header), is_json(header), charset, codec_of(charset), start)


def codec_of(charset: str | None) -> str | None:
    """A service may name anything, such as `hex`, which Python knows but not for text."""
    try:
        b"a\0\0\0".decode(charset or "", "replace")
    except (LookupError, ValueError):
        return None
    return charset
