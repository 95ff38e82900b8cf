"""A specification's mock, its trial, and the measuring of its strength. Runs in the sandbox."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from typing import Literal
from urllib.parse import urlsplit

from certification.engine.bindings.serving import Reply
from certification.engine.events import Finished
from certification.engine.mock.host import Host
from certification.engine.mock.scores import Measuring, Unmeasurable
from certification.engine.mock.stand_in import Mock
from certification.engine.mock.strength import strength
from certification.engine.options import OptionError, Options
from certification.engine.reports.text import coverage_line, headline, story
from certification.engine.run import audition
from portal.network.policy import AddressPolicy
from portal.sandbox.plain import Plain, storable
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.specification import Specification, read_specification
from registry.specifications.reading import Files

# The provider's own values are secrets, which a mock's answers would give away.
PARAMETER = "1"
TRIAL_SECONDS = 300
MOST_TOLD = 20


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


def trial(files: Files, profile: str) -> Iterator[tuple[Literal["result"], Plain]]:
    """Yields once. The files are read twice, so that tester and mock share nothing."""
    tested, mocked = (read_specification(Bundle(files)) for _ in range(2))
    with Host(Mock(mocked, params := _params(mocked)).respond) as host:
        options = Options(
            endpoint=host.address,
            policy=AddressPolicy(
                public=False, sockets=(("127.0.0.1", urlsplit(host.address).port or 0),)
            ),
            side_effects=True,
            params=params,
            profile=profile,
            max_seconds=TRIAL_SECONDS,
        )
        [report] = (e.report for e in audition(tested, options) if isinstance(e, Finished))
    told = [story(headline(each), each.steps) for each in report.findings]
    told += [story(each.message, each.steps) for each in report.doubts]
    facts = {"verdict": report.verdict, "calls": report.calls, "stories": told[:MOST_TOLD]}
    yield "result", storable(facts | {"coverage": coverage_line(report.coverage)})


def _params(specification: Specification) -> dict[str, str]:
    return dict.fromkeys(specification.params, PARAMETER)
