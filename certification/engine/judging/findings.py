"""What is held against the service, and how much proof each charge still needs."""

from collections.abc import Mapping
from dataclasses import dataclass

from certification.engine.bindings.base import Answer, Binding
from certification.engine.conversations.turns import Turn, steps_of
from certification.engine.judging.charge import Charge, Needs
from certification.engine.judging.presence import Presence
from certification.engine.reproducers.case import suite_of
from certification.engine.reproducers.shell import curl_script
from certification.engine.results import Doubt, Finding
from registry.descriptions.model.suite import Case

MOST_CHARGES = 200
MOST_DOUBTS = 200


@dataclass(eq=False)
class Suspicion:
    charge: Charge
    turns: list[Turn]
    case: Case | None = None
    examined: bool = False  # replayed and made short

    @property
    def operation(self) -> str:
        return self.turns[-1].intent.operation.name

    @property
    def key(self) -> str:
        charge = self.charge
        # A missed deadline is one fault, whichever operation shows it.
        operation = "" if charge.check == "deadline" else self.operation
        return " ".join(filter(None, (charge.check, operation, charge.detail)))

    def finding(self, params: Mapping[str, str]) -> Finding:
        charge, steps = self.charge, steps_of(self.turns, self.charge.remark)
        # Neither a suite nor a script can inject a fault.
        is_plain = not any(each.intent.injected for each in self.turns)
        return Finding(
            key=self.key,
            check=charge.check,
            level=charge.level,
            message=charge.message,
            operation=self.operation,
            requirement=charge.requirement,
            steps=steps,
            suite=suite_of(charge, self.turns, self.case, params) if is_plain else "",
            curl=curl_script(charge.message, self.turns, steps) if is_plain else "",
            differences=list(charge.differences),
        )


class Findings:
    def __init__(self, params: Mapping[str, str], presence: Presence) -> None:
        self.params, self.presence = params, presence
        # Until some answer shows that the service is there, these may be a stranger's doing.
        self.withheld: dict[tuple[str, Case | None], Suspicion] = {}
        self.proven: dict[str, Suspicion] = {}
        self.unproven: dict[str, Suspicion] = {}
        self.by_case: dict[Case, dict[str, Suspicion]] = {}
        self.doubts: dict[str, Doubt] = {}
        self.notes: dict[str, None] = {}
        self._untold: dict[str, Suspicion] = {}

    def look_for_service(self, turn: Turn, answer: Answer, binding: Binding) -> None:
        self.presence.note(turn, answer, binding)
        if self.presence.is_shown:
            withheld, self.withheld = self.withheld, {}
            for each in withheld.values():
                self.suspect(each)

    def suspect(self, suspicion: Suspicion) -> None:
        key = suspicion.key
        if self.presence.is_in_doubt and suspicion.turns[-1].answer:
            self.withheld.setdefault((key, suspicion.case), suspicion)
            return
        self.mark_case(suspicion)
        if suspicion.charge.needs is Needs.NOTHING:
            self.prove(suspicion)
        elif key not in self.proven and _is_better(suspicion, self.unproven):
            self.unproven[key] = suspicion

    def mark_case(self, suspicion: Suspicion) -> None:
        """Many cases may show one finding, and each of them has failed."""
        if suspicion.case:
            self.by_case.setdefault(suspicion.case, {}).setdefault(suspicion.key, suspicion)

    def prove(self, suspicion: Suspicion) -> None:
        self.unproven.pop(suspicion.key, None)
        if _is_better(suspicion, self.proven):
            self.restate(suspicion)

    def restate(self, suspicion: Suspicion) -> None:
        self.proven[suspicion.key] = self._untold[suspicion.key] = suspicion

    @property
    def musts(self) -> list[Suspicion]:
        return [each for each in self.proven.values() if each.charge.level == "must"]

    def waiting_for(self, needs: Needs) -> list[Suspicion]:
        return [each for each in self.unproven.values() if each.charge.needs is needs]

    def doubt(self, message: str, operation: str = "", turns: list[Turn] | None = None) -> None:
        if message not in self.doubts and len(self.doubts) < MOST_DOUBTS:
            self.doubts[message] = Doubt(message, operation, steps_of(turns or []))

    def note(self, message: str) -> None:
        self.notes[message] = None

    def news(self) -> list[Finding]:
        untold, self._untold = self._untold, {}
        return [each.finding(self.params) for each in untold.values()]


def _is_better(suspicion: Suspicion, kept: dict[str, Suspicion]) -> bool:
    level = suspicion.charge.level
    if (rival := kept.get(suspicion.key)) is None:
        return sum(each.charge.level == level for each in kept.values()) < MOST_CHARGES
    if rival.charge.level != level:
        return level == "must"
    return not rival.examined and len(suspicion.turns) < len(rival.turns)
