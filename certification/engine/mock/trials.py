"""Auditions the mock, right or mutated, over loopback."""

from collections.abc import Generator, Mapping
from contextlib import closing, suppress
from time import monotonic
from typing import cast

from certification.engine.bindings.serving import Reply, Serving, in_plain_text
from certification.engine.conversations.dialogue import Dialogue
from certification.engine.conversations.endings import Over, Purse, Spent
from certification.engine.conversations.replay import NOTICEABLE_PAUSE
from certification.engine.conversations.turns import Intent
from certification.engine.events import Event, Finished, Found
from certification.engine.judging.charge import Charge
from certification.engine.mock.behaviour import Behaviour
from certification.engine.mock.host import Host
from certification.engine.mock.recordings import Take
from certification.engine.mock.stand_in import Mock
from certification.engine.options import STRATEGIES, Options
from certification.engine.results import Finding, Report
from certification.engine.run import audition
from certification.engine.running.stage import Stage
from certification.engine.solving.composer import pinned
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
        options = self._mount(specification, strategies, behaviour)
        events = cast(Generator[Event, None, None], audition(specification, options))
        with closing(events):
            for event in events:
                if isinstance(event, Found) and event.finding.level == "must":
                    return event.finding
                if isinstance(event, Finished):
                    return event.report
                yield
        raise AssertionError("a run ends with its report")

    def excerpt(
        self, specification: Specification, takes: list[Take], behaviour: Behaviour
    ) -> Generator[None, None, Charge | None]:
        """Holds one conversation again, and gives the `must` charge that the engine makes of it."""
        stage = Stage(specification, self._mount(specification, STRATEGIES, behaviour))
        purse = Purse(len(takes), kept=[])
        with closing(stage.scheduler):
            dialogue = Dialogue(stage, stage.client.line(), purse)
            yield from stage.scheduler.run(iter([_hold(dialogue, takes)]))
        return next((each.charge for each in purse.kept or () if each.charge.level == "must"), None)

    def _mount(
        self, specification: Specification, strategies: tuple[str, ...], behaviour: Behaviour
    ) -> Options:
        self._number += 1
        mock = Mock(specification, self._params, behaviour=behaviour, serving=self._serving)
        self._current = {str(self._number): mock}
        return Options(
            endpoint=f"{self.host.address}/{self._number}",
            policy=LOOPBACK,
            side_effects=True,
            seed=self._seed,
            strategies=strategies,
            params=self._params,
            max_seconds=LONGEST_TRIAL,
        )

    def _respond(self, method: str, target: str, headers: Mapping[str, str], body: bytes) -> Reply:
        path, mark, query = target.partition("?")
        number, _, rest = path.removeprefix("/").partition("/")
        if (mock := self._current.get(number)) is None:
            return in_plain_text(410, "This trial is over.")
        return mock.respond(method, f"/{rest}{mark}{query}", headers, body)


async def _hold(dialogue: Dialogue, takes: list[Take]) -> None:
    stage = dialogue.stage
    tokens = {path for each in stage.planners for path in each.protocol.tokens}
    is_timed = any(each.tracker.is_timed for each in stage.planners)
    with suppress(Over, Spent):
        for before, take in zip([takes[0], *takes], takes, strict=False):
            if is_timed and (pause := take.when - before.when) > NOTICEABLE_PAUSE:
                await dialogue.wait_until(monotonic() + pause)
            await dialogue.settle()
            operation = stage.operations[take.heard.responder.operation.name]
            issued = {p: v for p, v in dialogue.lent_pins(operation).items() if p in tokens}
            inputs = pinned(operation.request, take.heard.inputs, issued)
            await dialogue.say(Intent(operation, inputs))
