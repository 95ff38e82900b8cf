"""What a run finds. Every field is plain data, so `dataclasses.asdict` gives JSON."""

from dataclasses import dataclass, field
from typing import Any, Literal

from registry.descriptions.model.suite import Level

Verdict = Literal["passed", "failed", "inconclusive", "error"]
Basis = Literal["interface", "suite", "protocol"]
CoverageKind = Literal[
    "operation",
    "state",
    "transition",
    "boundary",
    "illegal call",
    "invalid message",
    "case",
    "requirement",
    "dependency",
    "injected fault",
]
Source = Literal["forwarded", "mock", "refused", "injected"]
CaseOutcome = Literal["passed", "failed", "inconclusive"]
CoverageStatus = Literal["covered", "missed", "infeasible"]
STATUS_ORDER = ("missed", "covered", "infeasible")  # the worst first


@dataclass(frozen=True, slots=True)
class Exchange:
    """One request and its answer. Long bodies are cut; `status` is 0 where none came."""

    method: str
    url: str
    request_headers: list[tuple[str, str]]
    request_body: str
    status: int
    response_headers: list[tuple[str, str]]
    response_body: str
    seconds: float
    failure: str


@dataclass(frozen=True, slots=True)
class Relayed:
    """One of the service's own calls, as a proxy saw it. `source` says whence the answer came."""

    dependency: str
    operation: str
    call: str
    outcome: str
    source: Source
    exchange: Exchange | None
    breach: str = ""


@dataclass(frozen=True, slots=True)
class Step:
    """Reads as `{call} -> {outcome}`, after a wait of `waited` seconds."""

    operation: str
    inputs: dict[str, Any]
    call: str
    outcome: str
    waited: float
    exchange: Exchange
    trail: list[Relayed] = field(default_factory=list)  # what the service called meanwhile


@dataclass(frozen=True, slots=True)
class Sketch:
    """A step without its messages."""

    call: str
    outcome: str
    trail: list[Relayed]


@dataclass(frozen=True, slots=True)
class Difference:
    """One field of the answer to a case's call of number `step`. `soft`: both checks count it."""

    step: int
    operation: str
    field: str
    expected: str
    actual: str
    soft: bool


@dataclass(frozen=True, slots=True)
class Finding:
    """One distinct way in which the service was wrong. Findings with one `key` are the same.

    `suite` is a native suite and `curl` a shell script that show it again; either may be empty.
    """

    key: str
    check: str
    level: Level
    message: str
    operation: str
    requirement: str
    steps: list[Step]
    suite: str = ""
    curl: str = ""
    differences: list[Difference] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Doubt:
    """One reason why the run could not verify something, with the calls that show it, if any."""

    message: str
    operation: str
    steps: list[Step]


@dataclass(frozen=True, slots=True)
class Covered:
    """One thing to be tested, with the exchange that tested it or the `reason` that none did.

    `mark` places it on a diagram: `0/edge/5` is the first protocol's sixth edge, and
    `0/state/open` one of its states.
    """

    kind: CoverageKind
    name: str
    status: CoverageStatus
    requirement: str
    reason: str
    witness: Exchange | None
    mark: str = ""


@dataclass(frozen=True, slots=True)
class Timing:
    operation: str
    calls: int
    successes: int
    mean_seconds: float
    max_seconds: float


@dataclass(frozen=True, slots=True)
class CaseResult:
    """`check` and `reason` say why the case did not pass in the run's own mode.

    `seconds` holds, for each play that reached the end, the time that its answers took.
    """

    suite: str
    name: str
    level: Level
    strong: CaseOutcome
    soft: CaseOutcome
    check: str
    reason: str
    differences: list[Difference]
    seconds: list[float]


@dataclass(frozen=True, slots=True)
class Report:
    """`doubts` keep a run from passing; `notes` do not. `summary` gives the verdict's cause."""

    verdict: Verdict
    summary: str
    basis: Basis
    endpoint: str
    seed: int
    strategies: list[str]
    calls: int
    seconds: float
    findings: list[Finding]
    doubts: list[Doubt]
    notes: list[str]
    coverage: list[Covered]
    timings: list[Timing]
    cases: list[CaseResult] = field(default_factory=list)
