"""What the engine needs of SOAP or REST: write a call, and read what came back."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, fields
from enum import Enum

from portal.network.messages import Request, Response
from registry.descriptions.expressions.operators import Undefined
from registry.descriptions.model.interface import Operation
from registry.descriptions.values.shapes import Fields, Value
from registry.descriptions.values.unread import Unread

# These come from a gateway, a guard or a limiter, and say nothing of the service's own logic.
BARRIER_STATUSES = frozenset({401, 403, 407, 429, 502, 503, 504})


class Outcome(Enum):
    SUCCESS = "success"
    REFUSAL = "refusal"  # a graceful one
    BARRIER = "barrier"  # one of BARRIER_STATUSES, or a WS-Security fault
    UNGRACEFUL = "ungraceful"  # an error page, a bare 5xx, a stack trace in an error


@dataclass(slots=True)
class Answer:
    """A whole HTTP response, understood.

    `faults` holds each name by which a protocol may call this refusal or barrier: the WSDL fault's
    name, or the HTTP status as text. `summary` is a short phrase such as "an HTML page with status
    500" or "fault OverLimit: Too much.", empty for a plain success. `breach` says how the answer
    is invalid against the interface. `departures` are (rule, phrase) pairs of `should` level.
    `unchecked` says which limit of Audition's own kept the body from being judged.
    """

    outcome: Outcome
    status: int
    content: Value | Unread = None
    faults: tuple[str, ...] = ()
    summary: str = ""
    breach: str = ""
    departures: tuple[tuple[str, str], ...] = ()
    unchecked: str = ""

    @property
    def result(self) -> Value:
        """The whole value. An expression is given the `content`, and reads only what it needs."""
        self.read_out()
        return self.content

    def read_out(self) -> None:
        if isinstance(self.content, Unread):
            try:
                self.content = self.content.at(())
            except Undefined as error:
                self.content, self.breach, self.unchecked = None, "", str(error)

    def __reduce__(self) -> tuple[object, ...]:
        self.read_out()  # a parser's tree cannot be pickled
        return Answer, tuple(getattr(self, each.name) for each in fields(self))


class Binding(ABC):
    """Made once per run, for one endpoint. Compiles what an operation needs on its first use."""

    @property
    @abstractmethod
    def operations(self) -> dict[str, Operation]:
        """Those that this binding can reach."""

    @property
    def missing_base_path(self) -> str:
        """The path at which the document puts the service, unless the endpoint ends with it."""
        return ""

    def gives_pages(self, operation: Operation) -> bool:
        """Whether the document says that a success may be a web page."""
        return False

    @abstractmethod
    def encode(self, operation: Operation, inputs: Fields) -> Request:
        """Writes the inputs as they are, even where they break the schema."""

    @abstractmethod
    def breach(self, operation: Operation, inputs: Fields) -> str:
        """How the inputs break the schema once written, by the real validator; empty if valid."""

    @abstractmethod
    def garbled(self, operation: Operation, inputs: Fields) -> Iterator[tuple[str, Request]]:
        """Requests broken in ways that values cannot express, each with a phrase that says how."""

    @abstractmethod
    def skim(self, operation: Operation, response: Response) -> Answer:
        """Validates all of the answer, but may leave its content unread. Never raises."""

    def decode(self, operation: Operation, response: Response) -> Answer:
        """Never raises, whatever the service sent."""
        answer = self.skim(operation, response)
        answer.read_out()
        return answer

    @abstractmethod
    def sample(self, operation: Operation, inputs: Fields) -> tuple[str, bytes]:
        """The suffix and content of a file that shows this request."""
