"""How the sandbox tells the portal of cases, and of bad input."""

from collections.abc import Callable, Iterator
from typing import Any

from certification.engine.processes.cases.files import read_case
from certification.engine.processes.cases.model import Case
from certification.engine.processes.messages import plain
from portal.sandbox.plain import Plain, storable
from registry.descriptions.exports.documents import dump
from registry.descriptions.problems import SpecificationError

Message = tuple[str, Any]


def told(work: Callable[..., Iterator[Message]], *arguments: Any) -> Iterator[Message]:
    try:
        for kind, content in work(*arguments):
            yield kind, storable(content)
    except SpecificationError as error:
        yield "failure", storable(error.problems)


def case_in(text: str) -> Case:
    return read_case("case", text.encode())


def row_of(case: Case) -> Plain:
    """The fields of its row. The portal keeps a history of its own."""
    data = {key: plain(each) for key, each in case.as_data().items() if key != "history"}
    return {"name": case.name, "type": case.type, "text": dump(data), "data": data}
