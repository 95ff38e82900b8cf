"""From takes to a suite: replays them, keeps what repeats, and pins it."""

from collections import Counter
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, field, replace
from time import sleep

from certification.engine.bindings.base import Outcome
from certification.engine.conversations.turns import Turn
from certification.engine.events import Progressed
from certification.engine.identifiers.fields import scalars
from certification.engine.options import Options
from certification.engine.recording.drafting import Draft
from certification.engine.recording.pinning import Pinner, choose_soft
from certification.engine.recording.takes import (
    Take,
    can_be_pinned,
    fault_of,
    is_refusal,
)
from certification.engine.recording.unstable_fields import UnstableFields
from certification.engine.recording.volatility import Volatility
from certification.engine.reproducers.case import NOWHERE, parameters
from certification.engine.running.rounds import Rounds
from registry.descriptions.checking.references import References
from registry.descriptions.exports.native import suite_yaml
from registry.descriptions.files.documents import read_documents
from registry.descriptions.formats.native.suites import read_suite
from registry.descriptions.model.suite import Suite
from registry.descriptions.wording import count, series

NEXT_SECOND = 1.05  # so that a clock which counts whole seconds shows itself
SOON = 60  # days


@dataclass(frozen=True)
class Recorded:
    """Always the last event. `text` is the suite as YAML, or empty where nothing could be pinned.

    `left_out` has a row of operation, field and reason for each field that is not compared.
    `secrets` are the values of parameters that the suite needs, in place of passwords.
    """

    name: str
    text: str
    cases: int
    steps: int
    calls: int
    operations: list[str]
    left_out: list[tuple[str, str, str]]
    notes: list[str]
    secrets: dict[str, str] = field(default_factory=dict, repr=False)


class Session:
    def __init__(self, rounds: Rounds, options: Options, masked: Callable[[str], str]) -> None:
        self.rounds, self.options, self.masked = rounds, options, masked
        self.volatility, self.unstable = Volatility(), UnstableFields(options.endpoint, masked)
        self.takes: list[Take] = []
        self.notes: list[str] = []

    def replay(self, times: int, in_any_order: bool) -> Generator[Progressed, None, None]:
        """With `in_any_order`, a case that needs the one before it is found out."""
        self._keep_writable()
        unsteady: dict[str, None] = {}
        for number in range(times):
            if not (self.takes and self.rounds.may_go_on):
                break
            sleep(0 if number else NEXT_SECOND)
            takes = self.takes[::-1] if in_any_order and number % 2 else self.takes
            suite = _read_back([Draft(each, self.options.params) for each in takes])
            options = replace(self.options, strategies=("suite",), repeat=1)
            played = yield from self.rounds.play("Replaying", [suite], options)
            for take, case in zip(takes, suite.cases, strict=True):
                plays = [turns for own, turns in played.transcripts if own is case]
                if changed := _note_replay(take, max(plays, key=len, default=[])):
                    unsteady[changed] = None
            self.takes = [each for each in self.takes if each.turns]
        if unsteady:
            self.notes.append(
                f"Left out: calls of {series(unsteady)} that had another outcome when replayed."
            )

    def finish(self, name: str, secrets: dict[str, str]) -> Recorded:
        self._keep_passable()
        _name_cases(self.takes)
        drafts = [Draft(each, self.options.params) for each in self.takes]
        is_rest = self.rounds.specification.interface.kind == "openapi"
        pinned = Pinner(self.volatility, self.unstable, is_rest).pinned(drafts)
        calls = [
            (t, p) for d, pins in pinned.items() for t, p in zip(d.take.turns, pins, strict=True)
        ]
        soft = choose_soft(calls)
        cases = tuple(draft.case(pins) for draft, pins in pinned.items())
        rows = ((t.intent.operation.name, *each) for t, pin in calls for each in pin.ignore.items())
        text = suite_yaml(Suite(place=NOWHERE, name=name, cases=cases, soft=soft)) if cases else ""
        secrets = {key: each for key, each in secrets.items() if f"params.{key}" in text}
        needs = f"The file holds no secret, so give a run these parameters: {series(secrets)}."
        return Recorded(
            name=name,
            text=text,
            secrets=secrets,
            cases=len(cases),
            steps=len(calls),
            calls=self.rounds.calls,
            operations=sorted({turn.intent.operation.name for turn, _ in calls}),
            left_out=sorted(set(rows)),
            notes=[self.masked(each) for each in (*self.notes, *self._warnings())]
            + [needs] * bool(secrets),
        )

    def _keep_writable(self) -> None:
        """Cuts each take at a call that would give a secret away, or that a suite cannot spell."""
        named, references = (
            parameters(self.options.params),
            References(self.rounds.specification.interface),
        )
        for take in self.takes:
            take.name = self.masked(take.name)
            draft = Draft(take, self.options.params)
            steps = _read_back([draft]).cases[0].steps
            for index, (turn, step, used) in enumerate(
                zip(take.turns, steps, draft.uses, strict=True)
            ):
                references.problems.clear()
                references.check_call(step)
                values = (
                    t for p, t in scalars(turn.intent.inputs) if p not in used and t not in named
                )
                texts = step.send.templates if step.send else values
                if references.problems or any(self.masked(each) != each for each in texts):
                    take.cut(index)
                    break
        self.takes = [each for each in self.takes if each.turns]

    def _keep_passable(self) -> None:
        """A run passes only if each operation that its cases call succeeds once."""
        turns = [turn for take in self.takes for turn in take.turns]
        fruitful = {turn.intent.operation.name for turn in turns if not is_refusal(turn)}
        lost = sorted({turn.intent.operation.name for turn in turns} - fruitful)
        for take in self.takes if lost else ():
            take.keep([turn.intent.operation.name in fruitful for turn in take.turns])
        self.takes = [each for each in self.takes if each.turns]
        if lost:
            self.notes.append(
                f"Left out: {series(lost)}, which refused every call. A suite can pass only where"
                " each of its operations succeeds once, so supply working values."
            )

    def _warnings(self) -> Iterator[str]:
        if unproven := sum(not each.replays for each in self.takes):
            yield (
                f"{count(unproven, 'case')} could not be replayed, so only the names and looks of "
                "fields tell which of them vary."
            )
        turns = (turn for take in self.takes for turn in take.turns if not turn.intent.flaw)
        dated = {
            turn.intent.operation.name: None
            for turn in turns
            if any(self.unstable.is_near(text, SOON) for _, text in scalars(turn.intent.inputs))
        }
        if dated:
            yield (
                f"Calls of {series(dated)} send dates near today. If the service treats past dates "
                "differently, record anew once they have passed."
            )


def _read_back(drafts: list[Draft]) -> Suite:
    """Through its text, so that what is replayed is what the file will say."""
    cases = tuple(replace(each.case(), name=f"#{at}") for at, each in enumerate(drafts, 1))
    text = suite_yaml(Suite(place=NOWHERE, name="Recording", cases=cases))
    return read_suite("recording", read_documents("recording", text.encode())[0])


def _note_replay(take: Take, replay: list[Turn]) -> str:
    """Gives the operation at which the take had to be cut, if any."""
    alike, changed = 0, ""
    for first, again in zip(take.turns, replay, strict=False):
        if again.answer is None or again.answer.outcome is Outcome.BARRIER:
            break  # which says nothing of the service's own answer
        if not can_be_pinned(again) or fault_of(again) != fault_of(first):
            take.cut(alike)
            changed = first.intent.operation.name
            break
        alike += 1
    if alike:
        take.replays.append(replay[:alike])
    return changed


def _name_cases(takes: list[Take]) -> None:
    seen: Counter[str] = Counter()
    for take in takes:
        outcome = "" if not is_refusal(take.turns[-1]) else " is refused"
        outcome += " as invalid" if take.turns[-1].intent.flaw else ""
        done = (each.intent.operation.name for each in take.turns[-2::-1] if not is_refusal(each))
        last, others = take.turns[-1].intent.operation.name, list(dict.fromkeys(done))[1::-1]
        name = take.name or last + outcome + (f" after {series(others)}" if others else "")
        seen[name] += 1
        take.name = f"{name} ({seen[name]})" if seen[name] > 1 else name
