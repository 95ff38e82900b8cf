"""Records a service with the calls that the engine's own strategies make."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from certification.engine.events import Progressed
from certification.engine.options import DEFAULT_BUDGET, Options
from certification.engine.recording.choosing import choose
from certification.engine.recording.leftovers import cut_at_leftovers
from certification.engine.recording.secrecy import secrets_of_specification
from certification.engine.recording.session import Recorded, Session
from certification.engine.recording.takes import Take, can_be_pinned
from certification.engine.recording.timing import time_take
from certification.engine.running.rounds import Round, Rounds
from registry.descriptions.specification import Specification
from registry.descriptions.wording import count

MOST_STEPS = 400
REPLAYS = 3
SHARE_OF_TIME = 0.5  # of a limit, for exploring


def record(
    specification: Specification, options: Options, name: str = "", most_steps: int = MOST_STEPS
) -> Iterator[Progressed | Recorded]:
    """Raises `OptionError` before the first event. `max_calls` counts the replays too."""
    exploring = options
    if most := options.max_calls:
        most_steps = max(min(most_steps, most // (2 * REPLAYS + 1)), 1)
        calls = max(min(most - (REPLAYS + 1) * most_steps, DEFAULT_BUDGET), 1)
        exploring = replace(options, max_calls=calls)
    if seconds := options.max_seconds:
        exploring = replace(exploring, max_seconds=seconds * SHARE_OF_TIME)
    rounds = Rounds(specification, options)
    explored = yield from rounds.play("Exploring", rounds.specification.suites, exploring)
    stage = explored.stage
    secrets = secrets_of_specification(specification, options)
    for each in secrets.values():
        stage.signer.conceal(each)
    replaying = replace(options, params={**options.params, **secrets})
    session = Session(rounds, replaying, stage.signer.masked_text)
    session.notes += _notes(explored)
    takes = list(_takes(explored))
    cut_at_leftovers(takes, stage, session.volatility)
    session.takes = choose([each for each in takes if each.turns], stage, most_steps)
    yield from session.replay(REPLAYS, in_any_order=True)
    yield session.finish(name or f"{specification.name}, as recorded", secrets)


def _takes(explored: Round) -> Iterator[Take]:
    is_timed = any(each.tracker.is_timed for each in explored.stage.planners)
    for case, turns in explored.transcripts:
        if not (case and is_timed):  # a written case's turns do not tell its deadlines
            take = Take(turns=list(takewhile(can_be_pinned, turns)), name=case.name if case else "")
            time_take(take, explored.stage)
            yield take


def _notes(explored: Round) -> Iterator[str]:
    report = explored.report
    if musts := [each for each in report.findings if each.level == "must"]:
        yield (
            f"The service departs from its specification in {count(len(musts), 'way')}, and the "
            f"suite may pin that. The first: {musts[0].message}"
        )
    yield from (each.message for each in report.doubts)
