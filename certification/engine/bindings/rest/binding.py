"""Calls the operations of an OpenAPI interface."""

from collections.abc import Iterator
from urllib.parse import urlsplit

from certification.engine.bindings.base import Answer, Binding
from certification.engine.bindings.content_types import PAGE_TYPES
from certification.engine.bindings.rest.answers import Answers
from certification.engine.bindings.rest.wire import breach_of
from certification.engine.bindings.rest.writer import Writer
from portal.network.messages import Request, Response
from registry.descriptions.formats.openapi.json_text import dumped
from registry.descriptions.formats.openapi.operation import RestOperation
from registry.descriptions.model.interface import Interface, Operation
from registry.descriptions.values.shapes import Fields


class RestBinding(Binding):
    """`endpoint` is the base URL to which paths are appended. The document's servers are unused."""

    def __init__(self, interface: Interface, endpoint: str) -> None:
        self._interface, self._endpoint = interface, endpoint
        self._compiled: dict[Operation, tuple[Writer, Answers]] = {}

    @property
    def operations(self) -> dict[str, Operation]:
        return self._interface.operations

    @property
    def missing_base_path(self) -> str:
        given = urlsplit(self._endpoint).path.rstrip("/")
        paths = [e.base_path for e in self.operations.values() if isinstance(e, RestOperation)]
        return "" if any(map(given.endswith, paths)) else next(iter(paths), "")

    def gives_pages(self, operation: Operation) -> bool:
        assert isinstance(operation, RestOperation)
        replies = (each for status, each in operation.replies.items() if status[0] in "2D")
        return any(not PAGE_TYPES.isdisjoint(each.content) for each in replies)

    def encode(self, operation: Operation, inputs: Fields) -> Request:
        return self._parts(operation)[0].request(inputs)

    def breach(self, operation: Operation, inputs: Fields) -> str:
        return breach_of(self._parts(operation)[0], inputs)

    def garbled(self, operation: Operation, inputs: Fields) -> Iterator[tuple[str, Request]]:
        return self._parts(operation)[0].garbled(inputs)

    def skim(self, operation: Operation, response: Response) -> Answer:
        return self._parts(operation)[1].read(response)

    def sample(self, operation: Operation, inputs: Fields) -> tuple[str, bytes]:
        text = dumped(self._parts(operation)[0].sample(inputs), "\n") + "\n"
        return ".json", text.encode(errors="backslashreplace")

    def _parts(self, operation: Operation) -> tuple[Writer, Answers]:
        if operation not in self._compiled:
            assert isinstance(operation, RestOperation)
            self._compiled[operation] = Writer(operation, self._endpoint), Answers(operation)
        return self._compiled[operation]
