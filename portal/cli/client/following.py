"""A portal's run, told as the engine's own events."""

import sys
from collections.abc import Iterator
from dataclasses import fields
from time import monotonic, sleep
from typing import Any, TypeVar

from certification.engine.events import Event, Finished, Progressed
from certification.engine.results import Covered, Doubt, Exchange, Finding, Report, Step, Timing
from portal.cli.remote import Away, Portal

Result = TypeVar("Result")

FIRST_PAUSE, LONGEST_PAUSE = 0.3, 3.0
PATIENCE = 120  # with a portal that is restarting, or asks to be called less often


def events_of(portal: Portal, run_id: str, seconds: float) -> Iterator[Event]:
    """Raises `Away` if the run outlasts `seconds`, or the portal stays away."""
    deadline, pause = monotonic() + seconds, FIRST_PAUSE
    answered_at = monotonic()
    while monotonic() < deadline:
        try:
            run = portal.get(f"runs/{run_id}/")
            if run["state"] == "finished":
                yield Finished(_report(portal, run))
                return
        except Away as error:
            if monotonic() - answered_at > PATIENCE:
                raise
            print(error, file=sys.stderr)
        else:
            answered_at = monotonic()
            if "calls" in run["progress"]:
                yield _made(Progressed, run["progress"])
        sleep(pause)
        pause = min(pause * 1.3, LONGEST_PAUSE)
    raise Away(f"The run has not ended within {seconds:g} s. It goes on in the portal.")


def _report(portal: Portal, run: dict[str, Any]) -> Report:
    findings, coverage = (portal.each(f"runs/{run['id']}/{n}/") for n in ("findings", "coverage"))
    doubts = [_made(Doubt, each, steps=_steps(each)) for each in run["doubts"]]
    if not doubts and run["verdict"] in ("inconclusive", "error"):
        doubts = [Doubt(run["summary"], "", [])]
    return _made(
        Report,
        run,
        findings=[
            _made(Finding, each, key=f"{each['check']} {each['number']}", steps=_steps(each))
            for each in findings
        ],
        doubts=doubts,
        coverage=[
            _made(Covered, each, witness=each["witness"] and _made(Exchange, each["witness"]))
            for each in coverage
        ],
        timings=[_made(Timing, each) for each in run["timings"]],
    )


def _steps(told: dict[str, Any]) -> list[Step]:
    return [_made(Step, each, exchange=_made(Exchange, each["exchange"])) for each in told["steps"]]


def _made(kind: type[Result], plain: dict[str, Any], **parts: Any) -> Result:
    """The portal may say more than this command knows of."""
    known = {each.name for each in fields(kind)}  # type: ignore[arg-type]
    return kind(**{name: plain[name] for name in known & plain.keys()} | parts)
