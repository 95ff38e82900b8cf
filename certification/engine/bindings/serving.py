"""What a stand-in needs of SOAP or REST: read a request, and write an answer or a fault."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import NamedTuple

from registry.descriptions.model.interface import Operation
from registry.descriptions.values.shapes import Fields, Shape, Value
from registry.descriptions.wording import clipped, printable

LONGEST_REASON = 400
MOST_BYTES = 4 << 20
WSDL_QUERY = re.compile(r"wsdl(?:=(\d*))?", re.IGNORECASE)


class Incoming(NamedTuple):
    """`target` is the path and query below the service's address. Header names are lower case."""

    method: str
    target: str
    headers: Mapping[str, str]
    body: bytes


class Reply(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    body: bytes


DROPPED = Reply(0, [], b"")  # the host closes the connection instead


class Form(NamedTuple):
    """One kind of answer. `fault` is None for a success; `shape` is None without a body."""

    status: int
    shape: Shape | None
    fault: str | None = None


class Responder(ABC):
    """The answers of one operation."""

    operation: Operation

    @abstractmethod
    def forms(self, fault: str | None) -> list[Form]:
        """The ways to succeed, or to give this fault, the most usual first. Never empty."""

    @abstractmethod
    def write(self, form: Form, result: Value, reason: str) -> Reply: ...

    @property
    @abstractmethod
    def form_for_invalid(self) -> Form:
        """The refusal of a message that breaks the schema."""


class Heard(NamedTuple):
    """`breach` says how the request is invalid against the interface."""

    responder: Responder
    inputs: Fields
    breach: str = ""


class Serving(ABC):
    @abstractmethod
    def read(self, request: Incoming) -> Heard | Reply:
        """The refusal itself, where the request is for no operation."""


def in_plain_text(status: int, message: str) -> Reply:
    headers = [("Content-Type", "text/plain; charset=utf-8"), ("X-Content-Type-Options", "nosniff")]
    return Reply(status, headers, f"{tidy(message)}\n".encode())


def too_large() -> Reply:
    return in_plain_text(413, f"A request may hold at most {MOST_BYTES >> 20} MiB.")


def tidy(reason: str) -> str:
    """A reason quotes its caller, whose text may be of any length and hold anything."""
    return printable(clipped(reason, LONGEST_REASON))
