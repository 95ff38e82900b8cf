"""Says in a run's report what was checked of its dependencies, and what was not."""

from certification.engine.conversations.turns import exchange_of
from certification.engine.proxy.dealings import unjudged
from certification.engine.proxy.watch import Declared, Watch
from certification.engine.running.stage import Stage
from certification.engine.strategies.injections import planned
from certification.engine.verdicts.coverage import Item
from registry.descriptions.wording import count, series

MOST_TROUBLES = 3


def conclude(stage: Stage, watch: Watch) -> None:
    dealings, note = stage.dealings, stage.findings.note
    _tell_troubles(stage)
    for name, calls in sorted(dealings.calls.items()):
        stage.coverage.expect(
            ("dependency", name), Item("dependency", name, required=False, status="covered")
        )
        if mocked := dealings.mocked[name]:
            note(f"The mock of {name} answered {mocked:,} of the {count(calls, 'call')} to it.")
    for each in watch.declared:
        if dealings.aliases.isdisjoint({each.name.casefold(), *each.aliases}):
            item = Item("dependency", each.name, required=False, reason=_why_unchecked(each, watch))
            stage.coverage.expect(("dependency", each.name), item)
            note(f"The dependency {each.name} was not checked: {item.reason}.")
    if watch.untied:
        names = series(sorted(watch.untied))
        note(f"Some calls to {names} could not be tied to a case, and were not judged.")
    if watch.accuses and not stage.findings.musts:
        _tell_left_out(stage)
    for injected, turn in dealings.struck.items():
        item = Item("injected fault", injected.phrase, required=False)
        if turn:
            item.status, item.witness = "covered", exchange_of(turn)
        else:
            item.reason = "the call was not made again, or its answer offered nothing to spoil"
        stage.coverage.expect(injected, item)


def _tell_left_out(stage: Stage) -> None:
    left_out = [each for each in planned(stage) if each not in stage.dealings.struck]
    for each in left_out:
        item = Item("injected fault", each.phrase, required=False, reason="the run ended first")
        stage.coverage.expect(each, item)
    if left_out:
        faults = count(len(left_out), "fault")
        stage.findings.note(f"Not checked: {faults} that the run ended too soon to inject.")
    elif stage.dealings.calls and not stage.malicious:
        stage.findings.note("No faults were injected, since the run made no malicious calls.")


def _why_unchecked(declared: Declared, watch: Watch) -> str:
    if declared.name in watch.untied:
        return "no call to it could be tied to a case"
    return declared.obstacle or "the service never called its proxy"


def _tell_troubles(stage: Stage) -> None:
    """They are doubts only where they left something untested."""
    dealings, findings = stage.dealings, stage.findings
    is_short = any(e.required and e.status == "missed" for e in stage.coverage.items.values())
    for trouble, turns in list(dealings.troubles.items())[:MOST_TROUBLES]:
        if is_short:
            findings.doubt(unjudged(trouble), turns=turns)
        else:
            findings.note(unjudged(trouble))
    if dealings.excused:
        findings.note(
            f"Not held against the service: {count(dealings.excused, 'unexpected answer')} that "
            "followed a mock's invented answer, or a dependency's refusal."
        )
