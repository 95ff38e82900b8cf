"""A specification's mock, and the measuring of its strength. Runs in the sandbox."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from typing import Literal

from certification.engine.bindings.serving import Reply
from certification.engine.mock.scores import Measuring, Unmeasurable
from certification.engine.mock.stand_in import Mock
from certification.engine.mock.strength import strength
from certification.engine.options import OptionError
from portal.sandbox.plain import Plain, storable
from registry.descriptions.bundle import Bundle
from registry.descriptions.specification import Specification, read_specification
from registry.specifications.reading import Files

# The provider's own values are secrets, which a mock's answers would give away.
PARAMETER = "1"


def responder(files: Files, address: str) -> Callable[..., Reply]:
    specification = read_specification(bundle := Bundle(files))
    return Mock(specification, _params(specification), bundle=bundle, address=address).respond


def measure(files: Files) -> Iterator[tuple[Literal["progress", "result", "failure"], Plain | str]]:
    specification = read_specification(Bundle(files))
    try:
        for event in strength(specification, _params(specification)):
            if isinstance(event, Measuring):
                yield "progress", asdict(event)
                continue
            found = event.strength
            fates = {"survivors": found.survivors, "undecided": found.undecided}
            listed = {name: [asdict(fate) for fate in each] for name, each in fates.items()}
            yield "result", storable(asdict(found) | listed)
    except (OptionError, Unmeasurable) as error:
        yield "failure", storable(str(error))


def _params(specification: Specification) -> dict[str, str]:
    return dict.fromkeys(specification.params, PARAMETER)
