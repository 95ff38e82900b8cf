"""A sequence of calls on one line, with the checks that every answer must pass."""

from dataclasses import replace
from functools import cached_property
from math import inf
from time import monotonic
from typing import NoReturn

from certification.engine.bindings.base import Answer, Outcome
from certification.engine.bindings.traces import holds_stack_trace
from certification.engine.checks.catalogue import CHECKS, holds_in_any_state
from certification.engine.conversations.endings import Over, Purse, Spent, reserve
from certification.engine.conversations.turns import Intent, Turn, outcome_of
from certification.engine.credentials.signer import CredentialError
from certification.engine.judging.charge import Charge, Demand, Needs
from certification.engine.judging.findings import Suspicion
from certification.engine.pacing.scheduler import Cut, exchanged, slept_until
from certification.engine.pacing.timers import overrun, undue_delay
from certification.engine.proxy import dealings
from certification.engine.proxy.watch import Episode, Watch, Window
from certification.engine.running.stage import Stage
from portal.network.client import Line
from portal.network.messages import Failure, Request, Response
from portal.network.pacing.backoff import OVERLOADED, UNSAID_PAUSE, pause_asked
from portal.network.pacing.pacer import process_pacer
from registry.descriptions.model.suite import Case

MOST_UNREACHABLE = 3
MOST_SETBACKS_IN_A_ROW = 40
MOST_TROUBLES = 20
LONGEST_BACK_OFF = 120  # for a run that has nowhere to wait but where it is
WORST_SETBACK = 10
COMPOSING_SECONDS = 0.01
# The checks that a case makes itself; the others hold for every answer, at their own level.
CHECKS_OF_A_CASE = frozenset({"expectation", "refused", "fault", "slow"})


class Conversation:
    def __init__(self, stage: Stage, line: Line, purse: Purse, case: Case | None = None) -> None:
        self.stage, self.line, self.purse, self.case = stage, line, purse, case
        self.turns: list[Turn] = []
        self.is_over = False
        self.was_unsure = False  # a call came so near a deadline that either answer was right
        self._waited = 0.0
        # A written case reads what its steps name. Other callers search the whole answer.
        is_written = case and stage.transcripts is None
        self._read = stage.binding.skim if is_written else stage.binding.decode
        if stage.transcripts is not None:
            stage.transcripts.append((case, self.turns))

    @cached_property
    def episode(self) -> Episode:
        return Episode(self.turns)

    async def wait_until(self, moment: float) -> None:
        if (seconds := moment - monotonic()) > 0:
            self._waited += seconds
            self.stage.waited += seconds
            while monotonic() < moment:
                if self.stage.halted:
                    raise Spent
                await slept_until(moment)

    async def exchange(self, intent: Intent, request: Request, declared: frozenset[str]) -> Answer:
        """Gives a valid answer that is a success or a graceful refusal, or raises `Over`.

        `declared` are the faults that the specification names for this operation.
        """
        stage, purse, turns = self.stage, self.purse, self.turns
        if purse.spent >= purse.calls or not stage.may_call:
            raise Spent
        if not (stage.side_by_side or self.case or stage.gate.is_wide_open):
            await self._reserve_the_way_back()
        signed = self._signed(request) if stage.signer.is_active else request
        purse.spent += 1
        stage.calls += 1
        if stage.watch:
            stage.watch.expect(self.line, self.episode, intent)
        try:
            response = await exchanged(self.line, signed, bool(turns and self.case))
        except Cut:
            purse.spent -= 1
            stage.calls -= 1
            raise Spent from None
        window = stage.watch.close() if stage.watch else None
        if stage.timers and stage.gate.is_tight:
            # The next call is then composed for the moment at which it can really leave.
            await slept_until(stage.gate.pacer.last_slot + stage.gate.spacing - COMPOSING_SECONDS)
        answer = None if response.failure else self._read(intent.operation, response)
        pause = response.sent - turns[-1].response.received if turns else 0.0
        turn = Turn(intent, request, response, answer, self._waited, pause)
        self._waited = 0.0
        turns.append(turn)
        tally, seconds = stage.tallies[intent.operation.name], response.seconds
        tally.calls += 1
        tally.seconds += seconds
        tally.longest = max(tally.longest, seconds)
        if stage.watch and window:
            self._account(stage.watch, window, turn)
        if answer is None:
            self._unanswered(turn)
        stage.answers += 1
        if not stage.findings.presence.is_shown:
            stage.findings.look_for_service(turn, answer, stage.binding)
        if not stage.sameness.answers_vary:
            stage.sameness.note(request, response)
        stage.latency += (seconds - stage.latency) / 8
        if (
            answer.outcome is not Outcome.SUCCESS
            or answer.breach
            or answer.departures
            or answer.unchecked
            or stage.examines_every_answer
        ):
            self._examine(turn, answer, declared)
        stage.setbacks_in_a_row = 0
        if answer.outcome is Outcome.SUCCESS and intent.flaw is None:
            tally.successes += 1
            stage.coverage.cover(intent.operation, turn)
        return answer

    def is_excused(self, check: str) -> bool:
        """Whether what a dependency answered may explain a failure of this check."""
        watch = self.stage.watch
        return watch is not None and dealings.is_excused(watch, self.episode, check)

    def excuse(self) -> None:
        """Counts a wrong answer that is let pass. The mocks try other values after a refusal."""
        watch, answer = self.stage.watch, self.turns[-1].answer
        if watch and not watch.has_injected:
            self.stage.dealings.excused += 1
            watch.style += bool(answer and answer.outcome is Outcome.REFUSAL)

    def file(self, charge: Charge) -> None:
        if self.is_excused(charge.check):
            self.excuse()
            return
        if self.stage.watch:
            charge = dealings.in_context(charge, self.turns)
        if self.case:
            if not (charge.check == "slow" or holds_in_any_state(charge.check)):
                self._excuse_delay(self.case, charge)
                self._excuse_missing_data(self.case, charge)
            is_advice = self.case.level == "should" and charge.check in CHECKS_OF_A_CASE
            level = "should" if is_advice else charge.level
            charge = replace(charge, requirement=self.case.requirement, level=level)
        suspicion = Suspicion(charge, list(self.turns), self.case)
        if self.purse.kept is not None:
            self.purse.kept.append(suspicion)
        else:
            self.stage.findings.suspect(suspicion)

    def accuse(self, charge: Charge) -> NoReturn:
        self.file(charge)
        self.end()

    def doubt(self, message: str) -> NoReturn:
        if self.purse.kept is None:
            operation = self.turns[-1].intent.operation.name if self.turns else ""
            self.stage.findings.doubt(message, operation, self.turns)
        self.end()

    def stumble(self) -> NoReturn:
        """Breaks off. Where cases share a state, that state is still known."""
        self.is_over |= self.stage.side_by_side
        raise Over

    def end(self) -> NoReturn:
        self.is_over = True
        raise Over

    def note_setback(self) -> None:
        self.stage.tallies[self.turns[-1].intent.operation.name].last_setback = list(self.turns)

    def check_time(self, within: float | None, charge: Charge) -> None:
        """`charge` gives the level and the requirement."""
        turn = self.turns[-1]
        if within is not None and (seconds := dealings.own_seconds(turn)) > within:
            name = turn.intent.operation.name
            message = f"{name} took {seconds:.2f} s to answer; it may take {within:g} s."
            self.file(
                replace(
                    charge,
                    message=message,
                    remark=f"after {seconds:.2f} s",
                    demand=Demand(may_fault=True, within=within),
                )
            )

    async def _reserve_the_way_back(self) -> None:
        """Ends while the quota still has the calls that undo what this conversation did."""
        gate = self.stage.gate
        changes = sum(not each.intent.operation.safe for each in self.turns)
        daily = gate.pacer.grant.daily
        if gate.can_pause and daily < inf and not self.stage.is_tidying:
            await reserve(gate, self.line, min(changes + 2, int(daily) // 3))

    def _account(self, watch: Watch, window: Window, turn: Turn) -> None:
        """For the calls that the service made meanwhile."""
        stage, name = self.stage, turn.intent.operation.name
        stage.dealings.note(watch, window, turn)
        if charge := dealings.breach_of(watch, window):
            self.file(charge)
        if trouble := dealings.trouble_of(window, turn, stage.options.timeout):
            stage.answers += turn.answer is not None
            stage.dealings.troubles.setdefault(trouble, list(self.turns))
            self.is_over = True
            self._set_back(MOST_TROUBLES, dealings.unjudged(trouble))
        if turn.answer and turn.answer.outcome is not Outcome.SUCCESS:
            is_given_up = name in stage.dealings.unsure_operations and not turn.intent.flaw
            watch.style += is_given_up and not stage.tallies[name].successes
            if turn.response.status in dealings.GATEWAY_STATUSES:
                self._weigh_gateway_status(watch, turn, turn.answer)

    def _weigh_gateway_status(self, watch: Watch, turn: Turn, answer: Answer) -> None:
        """It is the right word for a dependency that has failed, and no plea for a pause."""
        if not (watch.has_injected or any(each.source == "refused" for each in turn.trail)):
            return
        if not holds_stack_trace(turn.response.body.decode(errors="replace")):
            self.stage.answers += 1
            self.note_setback()
            self.stumble()
        answer.outcome, answer.summary = Outcome.UNGRACEFUL, "a stack trace"

    def _excuse_delay(self, case: Case, charge: Charge) -> None:
        """A written case expects its calls to follow at once, and a limit may have parted them."""
        stage, reason = self.stage, ""
        if not stage.gate.pacer.waited:
            return
        if timer := overrun(stage.timers, self.turns):
            reason = f"the limit on calls makes it miss a deadline of {timer.seconds:g} s"
        elif not stage.planners and (delay := undue_delay(self.turns)):
            reason = (
                f"the limit on calls held it up for {delay:.1f} s, and no protocol says whether "
                f"that explains what followed: {charge.message.rstrip('.')}"
            )
        if reason:
            if item := stage.coverage.items.get(case):
                item.reason = reason
            self.end()

    def _excuse_missing_data(self, case: Case, charge: Charge) -> None:
        if earlier := self.stage.missing_groundwork.get(case):
            reason = f"it may need data from the case '{earlier.name}', which cannot be run"
            if item := self.stage.coverage.items.get(case):
                item.give_up(reason)
            self.doubt(f"{charge.message} This is not held against the service: {reason}.")

    def _signed(self, request: Request) -> Request:
        try:
            return self.stage.signer.sign(request)
        except CredentialError as error:
            self.stage.halt(str(error), self.turns)
            raise Spent from error

    def _examine(self, turn: Turn, answer: Answer, declared: frozenset[str]) -> None:
        if answer.outcome is Outcome.BARRIER:
            if declared.isdisjoint(answer.faults):
                self._barred(turn)
            answer.outcome = Outcome.REFUSAL
        if answer.unchecked and answer.outcome is not Outcome.UNGRACEFUL:
            name = turn.intent.operation.name
            self.doubt(f"{name}'s answer could not be checked: {answer.unchecked.rstrip('.')}.")
        for charge in (each for check in CHECKS for each in check.charges(turn, answer)):
            if charge.level == "must":
                self.note_setback()
                self.accuse(charge)
            self.file(charge)

    def _barred(self, turn: Turn) -> NoReturn:
        response = turn.response
        if response.status == 401:
            self.stage.signer.rejected()
        if response.status in OVERLOADED:
            self._back_off(response)
        advice = " Check the credentials." if response.status not in (429, 502, 503, 504) else ""
        if 300 <= response.status < 400:
            advice = " Redirects are not followed, so give the final address as the endpoint."
        self._set_back(
            MOST_SETBACKS_IN_A_ROW,
            f"Every call was turned away with {outcome_of(turn).rstrip('.')}.{advice}",
        )

    def _back_off(self, response: Response) -> None:
        stage = self.stage
        pause = pause_asked(response, UNSAID_PAUSE * (1 + stage.setbacks_in_a_row // 10))
        stage.gate.pacer.back_off(pause)
        stage.setbacks_in_a_row += min(int(pause) // 3, WORST_SETBACK)
        if pause > LONGEST_BACK_OFF and not process_pacer():
            stage.halt(
                f"The service asked for a pause of {pause:.0f} s. Try again then.", self.turns
            )

    def _unanswered(self, turn: Turn) -> NoReturn:
        name, response = turn.intent.operation.name, turn.response
        if response.failure in (Failure.FORBIDDEN, Failure.UNREACHABLE):
            most = MOST_UNREACHABLE if self.stage.answers else 1
            self._set_back(most, f"The endpoint could not be reached: {response.cause}.")
        self.note_setback()
        if response.failure is Failure.TOO_LARGE:
            message = f"{name} could not be checked: {response.cause}, or streams without end."
            self.stage.halt(message, self.turns)
            self.end()
        if (
            response.failure is Failure.TIMED_OUT
            and response.seconds < self.stage.options.timeout / 2
        ):
            self.end()  # the time went on our own work, during which the answer was not read
        check = "hang" if response.failure is Failure.TIMED_OUT else "drop"
        given = f", given {turn.intent.flaw.phrase}," if turn.intent.flaw else ""
        verb = "hangs" if check == "hang" else "fails"
        self.accuse(
            Charge(check, f"{name}{given} {verb}: {response.cause}.", needs=Needs.RECURRENCE)
        )

    def _set_back(self, most: int, message: str) -> NoReturn:
        self.note_setback()
        self.stage.setbacks_in_a_row += 1
        if self.stage.setbacks_in_a_row >= most:
            self.stage.halt(message, self.turns)
        # A gateway that gave up on the service may have got the call through all the same.
        self.is_over |= self.turns[-1].response.status in (502, 504)
        self.stumble()
