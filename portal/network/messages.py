"""One HTTP request, and what came of it."""

from dataclasses import dataclass, field
from enum import Enum

# How the cause of a failure ends where the caller's own certificate may be at fault.
REFUSED_CERTIFICATE = "it may want another client certificate"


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

    @property
    def headers(self) -> list[tuple[str, str]]:
        final = self.head.decode("latin-1").strip().rpartition("\r\n\r\n")[2]
        pairs = (line.partition(":") for line in final.split("\n")[1:])
        return [(name.strip(), value.strip()) for name, _, value in pairs]

    def header(self, name: str) -> str | None:
        return next((value for key, value in self.headers if key.lower() == name.lower()), None)
