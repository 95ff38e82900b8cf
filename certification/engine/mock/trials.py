"""Auditions the mock, right or mutated, over loopback."""

from collections.abc import Generator, Mapping
from contextlib import closing
from typing import cast

from certification.engine.bindings.serving import Reply, Serving, in_plain_text
from certification.engine.events import Event, Finished, Found
from certification.engine.mock.conduct import Behaviour
from certification.engine.mock.host import Host
from certification.engine.mock.stand_in import Mock
from certification.engine.options import Options
from certification.engine.results import Finding, Report
from certification.engine.run import audition
from portal.network.policy import LOOPBACK
from registry.descriptions.specification import Specification

LONGEST_TRIAL = 60  # seconds


class Bench:
    """One server for all trials. Each has its own path, so a late call cannot upset the next."""

    def __init__(self, serving: Serving, params: Mapping[str, str], seed: int) -> None:
        self._serving, self._params, self._seed = serving, params, seed
        self._number = 0
        self._current: dict[str, Mock] = {}
        self.host = Host(self._respond)

    def trial(
        self, specification: Specification, strategies: tuple[str, ...], behaviour: Behaviour
    ) -> Generator[None, None, Finding | Report]:
        """The first `must` finding, or the report if there is none. Yields while it lasts."""
        self._number += 1
        mock = Mock(specification, self._params, behaviour=behaviour, serving=self._serving)
        self._current = {str(self._number): mock}
        options = Options(
            endpoint=f"{self.host.address}/{self._number}",
            policy=LOOPBACK,
            side_effects=True,
            seed=self._seed,
            strategies=strategies,
            params=self._params,
            max_seconds=LONGEST_TRIAL,
        )
        events = cast(Generator[Event, None, None], audition(specification, options))
        with closing(events):
            for event in events:
                if isinstance(event, Found) and event.finding.level == "must":
                    return event.finding
                if isinstance(event, Finished):
                    return event.report
                yield
        raise AssertionError("a run ends with its report")

    def _respond(self, method: str, target: str, headers: Mapping[str, str], body: bytes) -> Reply:
        path, mark, query = target.partition("?")
        number, _, rest = path.removeprefix("/").partition("/")
        if (mock := self._current.get(number)) is None:
            return in_plain_text(410, "This trial is over.")
        return mock.respond(method, f"/{rest}{mark}{query}", headers, body)
