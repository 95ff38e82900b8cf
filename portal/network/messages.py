"""One HTTP request, and what came of it."""

import re
from dataclasses import dataclass, field
from enum import Enum

# How the cause of a failure ends where the caller's own certificate may be at fault.
REFUSED_CERTIFICATE = "it may want another client certificate"
# The form of a header's name, or a cookie's.
HTTP_TOKEN = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)


class Failure(Enum):
    """Why no whole answer came."""

    FORBIDDEN = "the address is not admitted"
    UNREACHABLE = "no connection could be made"
    DROPPED = "the connection was dropped"
    TIMED_OUT = "no whole answer came in time"
    TOO_LARGE = "the answer was too large"


@dataclass(frozen=True, slots=True)
class Tls:
    """All PEM: a client certificate with its key, and the only authorities to trust."""

    certificate: bytes = field(default=b"", repr=False)
    key: bytes = field(default=b"", repr=False)
    ca: bytes = field(default=b"", repr=False)


@dataclass(frozen=True, slots=True)
class Request:
    method: str
    url: str
    headers: tuple[str, ...] = ()  # each "Name: value"
    body: bytes | None = None

    @property
    def header_pairs(self) -> list[tuple[str, str]]:
        return [line.partition(": ")[::2] for line in self.headers]


@dataclass(slots=True)
class Response:
    """`sent` and `received` are on the monotonic clock, and enclose the service's work."""

    status: int = 0
    body: bytes = b""
    content_type: str = ""
    head: bytes = b""
    failure: Failure | None = None
    cause: str = ""
    sent: float = 0.0
    received: float = 0.0
    seconds: float = 0.0
    reused: bool = False  # the connection had served an earlier call

    @classmethod
    def of(cls, status: int, headers: list[tuple[str, str]], body: bytes) -> "Response":
        """An answer that was recorded or made up, rather than received."""
        lines = [f"HTTP/1.1 {status}", *(f"{name}: {value}" for name, value in headers)]
        response = cls(status, body, head="\r\n".join(lines).encode("latin-1", "replace"))
        response.content_type = response.header("Content-Type") or ""
        return response

    @property
    def headers(self) -> list[tuple[str, str]]:
        final = self.head.decode("latin-1").strip().rpartition("\r\n\r\n")[2]
        pairs = (line.partition(":") for line in final.split("\n")[1:])
        return [(name.strip(), value.strip()) for name, _, value in pairs]

    def header(self, name: str) -> str | None:
        return next((value for key, value in self.headers if key.lower() == name.lower()), None)
