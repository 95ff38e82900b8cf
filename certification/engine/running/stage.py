"""What the conversations of one run share."""

from random import Random

from certification.engine.bindings.base import Binding
from certification.engine.bindings.choice import bind
from certification.engine.checks.catalogue import CHECKS
from certification.engine.conversations.tracker import Tracker
from certification.engine.conversations.turns import Turn
from certification.engine.credentials.signer import Signer
from certification.engine.judging.findings import Findings
from certification.engine.judging.presence import Presence
from certification.engine.options import (
    LOOPBACK_CONCURRENCY,
    REMOTE_CONCURRENCY,
    REMOTE_RATE,
    Options,
    check_options,
)
from certification.engine.pacing.bookmarks import Stream
from certification.engine.pacing.gate import Gate
from certification.engine.pacing.scheduler import Job, Scheduler
from certification.engine.pacing.timers import timers_of
from certification.engine.running.learnt import Learnt
from certification.engine.running.mentions import Mentions
from certification.engine.running.repertoire import Repertoire
from certification.engine.running.shared_state import SharedState
from certification.engine.solving.planner import Planner
from certification.engine.suites.groundwork import missing_groundwork
from certification.engine.verdicts.coverage import Coverage
from portal.network.client import Client, Line
from portal.network.pacing.pacer import Pacer, own_pacer, process_pacer
from portal.network.policy import is_loopback
from registry.descriptions.model.separation import are_apart
from registry.descriptions.model.suite import Case
from registry.descriptions.specification import Specification

LEAST_SLACK = 0.05
LONGEST_WAIT = 900


class Stage(Learnt):
    """Beside what has been learnt, it holds the parts that each sitting makes anew."""

    def __init__(
        self,
        specification: Specification,
        options: Options,
        binding: Binding | None = None,
        pacer: Pacer | None = None,
    ) -> None:
        check_options(specification, options)
        self.specification, self.options, self.watch = specification, options, options.watch
        self.generates = options.strategies != ("suite",)
        self.malicious = options.side_effects and "malicious" in options.strategies
        self.examines_every_answer = any(each.needs_every_answer for each in CHECKS)
        self.patience = min(LONGEST_WAIT, options.max_seconds or LONGEST_WAIT)
        self._prepare_calls(binding)
        self._connect(pacer or process_pacer() or _own_pacer(options))
        self.coverage = Coverage()
        self.halted = ""  # why no further call is made
        self.is_tidying = False  # only where cases take turns does this mean anything
        self.transcripts: list[tuple[Case | None, list[Turn]]] | None = None  # only if asked for
        presence = Presence(specification.interface.kind != "wsdl", options.was_reached)
        super().__init__(
            findings=Findings(options.params, presence),
            side_by_side=(options.concurrency or 1) > 1
            or are_apart(specification.protocols, self.repertoire.usable_operations),
            shared=SharedState(is_anchored=bool(self.setup)),
            lanes=_lanes(options),
        )

    def _prepare_calls(self, binding: Binding | None) -> None:
        specification, options = self.specification, self.options
        self.binding = binding or bind(specification.interface, options.endpoint, options.binding)
        self.operations = self.binding.operations
        self.repertoire = Repertoire(specification, self.operations, options)
        self.mentions = Mentions(specification)
        self.missing_groundwork = dict(missing_groundwork(specification))
        known = specification.interface.operations | self.operations
        self.planners = [
            Planner(Tracker(protocol, options.params), known, self.repertoire.usable)
            for protocol in specification.protocols
        ]
        self.setup = tuple(step for each in specification.protocols for step in each.setup)

    def _connect(self, pacer: Pacer) -> None:
        options, self.signer = self.options, Signer(self.options)
        self.client: Client[Job] = Client(
            options.policy, options.timeout, tls=self.signer.tls, run_id=pacer.run_id
        )
        self.spare_lines: list[Line] = []
        self.timers = timers_of(each.tracker for each in self.planners)
        self.gate = Gate(pacer, min((each.seconds for each in self.timers), default=0))
        self.scheduler = Scheduler(self.client, self.gate)
        if self.watch:
            self.scheduler.on_send = self.watch.open

    @property
    def may_call(self) -> bool:
        return not self.halted and self.calls != self.options.max_calls

    @property
    def slack(self) -> float:
        """How long after its planned moment a call may still be under way."""
        # Under a tight limit a case goes on only once its next slot has come.
        return LEAST_SLACK + 2 * self.latency + (0 if self.gate.is_tight else self.gate.spacing)

    def random(self, *purpose: object) -> Random:
        """Each task has its own stream, so the order in which answers come changes nothing."""
        return Stream(repr((self.options.seed, *purpose)))

    def halt(self, reason: str, turns: list[Turn] | None = None) -> None:
        """With `turns`, the reason is itself a doubt. Otherwise only what stays untested is."""
        if not self.halted:
            self.halted, self.scheduler.is_stopped = reason, True
            if turns is not None:
                self.findings.doubt(reason, turns=turns)


def _own_pacer(options: Options) -> Pacer:
    return own_pacer(options.rate or (None if is_loopback(options.endpoint) else REMOTE_RATE))


def _lanes(options: Options) -> int:
    if options.watch:
        return 1  # a proxied call is tied to the one call that is in flight
    usual = LOOPBACK_CONCURRENCY if is_loopback(options.endpoint) else REMOTE_CONCURRENCY
    return options.concurrency or usual
