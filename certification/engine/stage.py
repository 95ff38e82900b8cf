"""What the conversations of one run share."""

from collections import defaultdict
from functools import cached_property
from random import Random

from certification.engine.bindings.base import Binding
from certification.engine.bindings.choice import bind
from certification.engine.bookmarks import Bookmarks, Stream
from certification.engine.coverage import Coverage, Tally
from certification.engine.credentials.signer import Signer
from certification.engine.findings import Findings
from certification.engine.gate import Gate
from certification.engine.identifiers.catalogue import Catalogue
from certification.engine.options import (
    DEFAULT_BUDGET,
    REMOTE_CONCURRENCY,
    REMOTE_RATE,
    OptionError,
    Options,
)
from certification.engine.presence import Presence
from certification.engine.proxy.dealings import Dealings
from certification.engine.sameness import Sameness
from certification.engine.scheduler import Job, Scheduler
from certification.engine.sharing import SharedState
from certification.engine.solving.planner import Planner
from certification.engine.timers import timers_of
from certification.engine.tracker import Tracker
from certification.engine.turns import Turn
from portal.network.client import Client, Line
from portal.network.pacing.pacer import Pacer, own_pacer, process_pacer
from portal.network.policy import check_url, is_loopback
from registry.descriptions.apartness import are_apart
from registry.descriptions.expressions.nodes import Node
from registry.descriptions.interface import Operation
from registry.descriptions.paths import field_at
from registry.descriptions.protocol import Transition
from registry.descriptions.shapes import Fields, Many, Number
from registry.descriptions.specification import Specification
from registry.descriptions.suite import Case, Step
from registry.descriptions.wording import series

LOOPBACK_CONCURRENCY = 8
LEAST_SLACK = 0.05
LONGEST_WAIT = 900
SERIAL_WAITS = 40  # seconds in all that optional tests may wait where cases take turns
LAST_WAIT = 0.85  # the share of the budget after which only tests of time itself still wait
LONG_WAIT = 10


class Stage:
    def __init__(
        self,
        specification: Specification,
        options: Options,
        binding: Binding | None = None,
        pacer: Pacer | None = None,
    ) -> None:
        _check(specification, options)
        self.specification, self.options = specification, options
        self.binding = binding or bind(specification.interface, options.endpoint, options.binding)
        self.operations = self.binding.operations
        presence = Presence(specification.interface.kind != "wsdl", options.was_reached)
        self.coverage, self.findings = Coverage(), Findings(options.params, presence)
        self.tallies: defaultdict[str, Tally] = defaultdict(Tally)
        self.calls = self.answers = self.setbacks_in_a_row = 0
        self.sameness = Sameness()
        self.latency = self.waited = 0.0
        self.halted = ""  # why no further call is made
        self.left_behind: defaultdict[str, list[str]] = defaultdict(list)  # ids by their creator
        self.usable = {name for name, each in self.operations.items() if not self.obstacle(each)}
        self.generates = options.strategies != ("suite",)
        self.malicious = options.side_effects and "malicious" in options.strategies
        self.planners = [
            Planner(
                Tracker(protocol, options.params),
                specification.interface.operations | self.operations,
                self.usable,
            )
            for protocol in specification.protocols
        ]
        self.setup = tuple(step for each in specification.protocols for step in each.setup)
        # A setup's operations do change things, so they are called only where it says.
        self.named = {name for each in specification.protocols for name in each.operations}
        self.named |= {step.call for step in self.setup}
        self.signer = Signer(options)
        local = is_loopback(options.endpoint)
        pacer = (
            pacer or process_pacer() or own_pacer(options.rate or (None if local else REMOTE_RATE))
        )
        self.client: Client[Job] = Client(
            options.policy, options.timeout, tls=self.signer.tls, run_id=pacer.run_id
        )
        self.timers = timers_of(each.tracker for each in self.planners)
        self.gate = Gate(pacer, min((each.seconds for each in self.timers), default=0))
        self.scheduler = Scheduler(self.client, self.gate)
        self.given: Fields = {}  # by cases, for later ones to take
        self.bookmarks = Bookmarks()
        self.is_tidying = False  # only where cases take turns does this mean anything
        self.cramp = ""  # how a limit kept some case from being played
        self.earlier_seconds = self.working_seconds = 0.0  # of earlier sittings; without waiting
        self.lanes = options.concurrency or (LOOPBACK_CONCURRENCY if local else REMOTE_CONCURRENCY)
        self.watch, self.dealings = options.watch, Dealings()
        if self.watch:  # a proxied call is tied to the one call that is in flight
            self.lanes, self.scheduler.on_send = 1, self.watch.open
        callable_ones = [each for name, each in self.operations.items() if name in self.usable]
        self.side_by_side = (options.concurrency or 1) > 1 or are_apart(
            specification.protocols, callable_ones
        )
        self.shared = SharedState(is_anchored=bool(self.setup))
        self.patience = min(LONGEST_WAIT, options.max_seconds or LONGEST_WAIT)
        self.wants_gentleness = False
        self.spare_lines: list[Line] = []
        self.transcripts: list[tuple[Case | None, list[Turn]]] | None = None  # only if asked for
        self._rounded: dict[str, bool] = {}

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue([each for name, each in self.operations.items() if name in self.usable])

    @property
    def may_call(self) -> bool:
        return not self.halted and self.calls != self.options.max_calls

    @property
    def has_succeeded(self) -> bool:
        return any(each.successes for each in self.tallies.values())

    @property
    def slack(self) -> float:
        """How long after its planned moment a call may still be under way."""
        # Under a tight limit a case goes on only once its next slot has come.
        return LEAST_SLACK + 2 * self.latency + (0 if self.gate.is_tight else self.gate.spacing)

    def spare_patience(self, wanted: float) -> float:
        """Waits that cannot overlap are rationed, or optional tests would take all day."""
        if (
            self.calls > LAST_WAIT * (self.options.max_calls or DEFAULT_BUDGET)
            and wanted < LONG_WAIT
        ):
            return 0  # few tasks run at the end of a budget, so little is left to overlap with
        return min(
            wanted, self.patience if self.side_by_side else max(SERIAL_WAITS - self.waited, 0)
        )

    def random(self, *purpose: object) -> Random:
        """Each task has its own stream, so the order in which answers come changes nothing."""
        return Stream(repr((self.options.seed, *purpose)))

    def obstacle(self, operation: Operation) -> str:
        """Why this run cannot call the operation, if it cannot."""
        if operation.name not in self.operations:
            return "the chosen binding does not offer it"
        if not (operation.safe or self.options.side_effects):
            return "it may have side effects, and the endpoint was not declared safe to test"
        return f"the interface is defective: {operation.defect}" if operation.defect else ""

    def halt(self, reason: str, turns: list[Turn] | None = None) -> None:
        """With `turns`, the reason is itself a doubt. Otherwise only what stays untested is."""
        if not self.halted:
            self.halted, self.scheduler.is_stopped = reason, True
            if turns is not None:
                self.findings.doubt(reason, turns=turns)

    def declared_faults(self, operation: Operation) -> frozenset[str]:
        """The faults that a transition or a step names for this operation."""
        return frozenset(each.fault for each in self._uses[operation.name] if each.fault)

    def is_rounded(self, operation: Operation) -> bool:
        """Whether the specification compares floating-point numbers from this answer."""
        if operation.name not in self._rounded:
            paths = (
                r.path
                for c in self._checks(operation.name)
                for r in c.references
                if r.root == "result"
            )
            shapes = (
                field.shape for path in paths if (field := field_at(operation.response, path))
            )
            items = (each.item if isinstance(each, Many) else each for each in shapes)
            floats = any(isinstance(each, Number) and each.floating for each in items)
            self._rounded[operation.name] = floats
        return self._rounded[operation.name]

    def _checks(self, operation: str) -> list[Node]:
        uses = self._uses[operation]
        return [
            c for each in uses for c in (each.expect if isinstance(each, Step) else [each.post])
        ]

    @cached_property
    def _uses(self) -> defaultdict[str | None, list[Step | Transition]]:
        specification = self.specification
        steps = [s for suite in specification.suites for case in suite.cases for s in case.steps]
        transitions = [
            each for protocol in specification.protocols for each in protocol.transitions
        ]
        uses: defaultdict[str | None, list[Step | Transition]] = defaultdict(list)
        for step in steps:
            uses[step.call].append(step)
        for transition in transitions:
            uses[transition.call].append(transition)
        return uses


def _check(specification: Specification, options: Options) -> None:
    try:
        check_url(options.endpoint)
    except ValueError as error:
        raise OptionError(str(error)) from error
    if missing := [name for name in specification.params if name not in options.params]:
        raise OptionError(f"The specification needs a value for the parameter {series(missing)}.")
    if options.strategies == ("suite",) and not specification.suites:
        raise OptionError("The specification has no suite, so that strategy has nothing to run.")
