"""A case: what the surroundings of a process do, and what the process should do then."""

from dataclasses import dataclass, field
from typing import Any, Literal

from certification.engine.values.injection import Injection
from registry.descriptions.model.suite import Level
from registry.descriptions.problems import Place
from registry.descriptions.values.shapes import Fields

TYPES = {
    1: "a partner on its own",
    2: "the process in isolation",
    3: "a particular path",
    4: "an injected fault",
    5: "one of all the paths",
}
Action = Literal["send", "answer", "wait", "call"]


@dataclass
class Step:
    """To `send` the process a message, `answer` its call, `wait`, or `call` a partner directly.

    `operation` is `link.operation`, and `values` are by part. An answer may be a `fault`, and
    may be meant only for the invoke whose id is `at`.
    """

    action: Action
    operation: str = ""
    values: Fields = field(default_factory=dict)
    fault: str = ""
    seconds: float = 0
    injection: Injection | None = None
    at: str = ""
    place: Place | None = field(default=None, compare=False)

    def as_data(self) -> dict[str, Any]:
        injection = self.injection
        found = {
            self.action: _short(self.seconds) if self.action == "wait" else self.operation,
            "at": self.at,
            "fault": self.fault,
            "inject": injection and injection.kind,
            "seconds": injection and _short(injection.seconds),
            "variant": injection and injection.variant,
            "values": self.values,
        }
        return {key: value for key, value in found.items() if value or key == self.action}


@dataclass
class Output:
    """A `reply` or a `call` by the process, `after` so many seconds. `values` are texts by path."""

    action: Literal["reply", "call"]
    operation: str
    values: dict[str, str] = field(default_factory=dict)
    fault: str = ""
    after: float = 0

    def as_data(self) -> dict[str, Any]:
        found = {"fault": self.fault, "after": _short(self.after), "values": self.values}
        return {self.action: self.operation} | {key: each for key, each in found.items() if each}


@dataclass
class Behaviour:
    """What a process did, or is expected to do. What is None is not checked."""

    outcome: str | None = None
    fault: str = ""
    path: list[str] | None = None
    outputs: list[Output] | None = None

    def as_data(self) -> dict[str, Any]:
        outputs = None if self.outputs is None else [each.as_data() for each in self.outputs]
        found = {"outcome": self.outcome, "fault": self.fault or None, "path": self.path}
        return {
            key: each for key, each in (found | {"outputs": outputs}).items() if each is not None
        }


@dataclass
class Rules:
    """A case applies to `versions`, if any are named, but not to those in `except_versions`, and
    only while the process has the activities that it `needs`."""

    versions: list[str] = field(default_factory=list)
    except_versions: list[str] = field(default_factory=list)
    needs: list[str] = field(default_factory=list)

    def as_data(self) -> dict[str, list[str]]:
        found = {"versions": self.versions, "except": self.except_versions, "needs": self.needs}
        return {key: each for key, each in found.items() if each}


@dataclass
class Case:
    """At the `level` `should`, only a difference from what is expected fails it."""

    name: str
    type: int
    steps: list[Step]
    expected: Behaviour = field(default_factory=Behaviour)
    about: str = ""
    level: Level = "must"
    rules: Rules = field(default_factory=Rules)
    artefacts: dict[str, str] = field(default_factory=dict)
    history: list[dict[str, str]] = field(default_factory=list)

    def as_data(self) -> dict[str, Any]:
        found = {
            "case": self.name,
            "type": self.type,
            "about": self.about,
            "level": self.level * (self.level != "must"),
            "applies": self.rules.as_data(),
            "artefacts": self.artefacts,
            "steps": [each.as_data() for each in self.steps],
            "expect": self.expected.as_data(),
            "history": self.history,
        }
        return {key: each for key, each in found.items() if each}


def _short(seconds: float) -> float:
    return int(seconds) if seconds == int(seconds) else seconds
