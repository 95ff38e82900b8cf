"""Plays the steps of a case to a process, which need not be the version that it was made for."""

from collections.abc import Iterator
from copy import deepcopy

from certification.engine.processes import wire
from certification.engine.processes.cases.model import Behaviour, Case, Output, Step
from certification.engine.processes.findings import Finding
from certification.engine.processes.harness import Harness, Log, correlated, declared_fault
from certification.engine.processes.messages import flattened, to_xml, usual
from certification.engine.processes.mocking import Mocks
from certification.engine.processes.partners import Partners
from certification.engine.processes.running.faults import OURS, Fault
from certification.engine.processes.running.instance import Call, Happening, Offer
from certification.engine.processes.running.trees import Message
from certification.engine.values.injection import PHRASES
from registry.descriptions.files.xml import local, namespace_of
from registry.descriptions.formats.bpel.data import PortOperation
from registry.descriptions.formats.bpel.model import Process, Scope

MOST_MOVES = 2_000


class Play:
    """Iterating it makes the run. `doubts` say why a difference need not be the process's fault."""

    def __init__(self, case: Case, partners: Partners) -> None:
        self.partners, self.log = partners, Log()
        self.left = list(case.steps)
        self.findings: list[Finding] = []
        self.doubts: list[str] = []
        self.answers: dict[str, Step] = {}  # the first to each invoke
        self.behaviour = Behaviour()
        self.injected = ""
        self.ending = ""
        self._is_of_a_partner = case.type == 1
        self._may_rest = case.expected.outcome == "waiting"

    def __iter__(self) -> Iterator[Happening]:
        if self._is_of_a_partner:
            self._call_partners()
            return
        harness, told = Harness(self.partners, self.log), 0
        for _ in range(MOST_MOVES):
            yield from self.log.happenings[told:]
            told = len(self.log.happenings)
            if harness.outcome or not self._move(harness):
                break
        else:
            harness.overrun(f"it exchanges more than {MOST_MOVES:,} messages")
        harness.finish()
        self.behaviour = Behaviour(harness.outcome, harness.fault, self.log.path, harness.outputs)
        self.findings += harness.findings
        self.ending = str(harness.instance.ending or "")

    def _move(self, harness: Harness) -> bool:
        """The first step that can be made. Failing that, a usual answer, or the next alarm."""
        calls = [each for each in harness.instance.calls if each not in harness.late]
        named = {each.at or each.operation for each in self.left if each.action == "answer"}
        for call in calls:
            if named.isdisjoint((call.invoke.id, call.invoke.request.name)):
                return self._answer(harness, call, None)
        for number, step in enumerate(self.left):
            if number and calls and step.action != "answer":
                continue
            if (step.action != "wait" or not number) and self._make(harness, step, calls):
                del self.left[number]
                return True
        if calls:
            return self._answer(harness, calls[0], None)
        is_late = any(each in harness.late for each in harness.instance.calls)
        is_owed = is_late or any(each.due is not None for each in _own_offers(harness))
        if (due := harness.next_due) is None or not is_owed or (self._may_rest and not is_late):
            return False
        harness.wait(due - harness.deployment.now)
        return True

    def _make(self, harness: Harness, step: Step, calls: list[Call]) -> bool:
        if step.action == "wait":
            harness.wait(step.seconds)
            return True
        if step.action == "answer":
            alike = [each for each in calls if each.invoke.request.name == step.operation]
            is_tied = step.at in harness.process.activities
            call = next((each for each in alike if each.invoke.id == step.at or not is_tied), None)
            return bool(call and self._answer(harness, call, step))
        for offer in harness.instance.offers:
            if offer.port and offer.port.name == step.operation:
                message = to_xml(offer.port.form, step.values)
                if not self.partners.are_isolated:  # a partner may have chosen the values
                    correlated(offer.frame, offer.port, message)
                if harness.send(offer.port, message):
                    return True
        return False

    def _answer(self, harness: Harness, call: Call, given: Step | None) -> bool:
        invoke = call.invoke
        operation, link = invoke.request.operation, invoke.request.link.name
        step = given or Step("answer", invoke.request.name)
        form = declared_fault(operation, step.fault)[1] if step.fault else operation.output
        message = to_xml(form, step.values or usual(form)) if form else {}
        if invoke.response and not (step.fault or step.values):
            correlated(call.frame, invoke.response, message)
        self.answers.setdefault(invoke.id, step)
        own = harness.answer(call, step, message)
        if step.injection:
            how = harness.injected or PHRASES[step.injection.kind]
            self.injected = f"{invoke.id}: {how}"
        is_lost = step.injection and step.injection.kind == "failure"
        if not (self.partners[link].is_isolated or is_lost or _is_as_given(own, given, message)):
            said = f"with {own}" if isinstance(own, Fault) else "otherwise than the case assumes"
            self.doubts.append(f"'{link}' answered {operation.name} {said}")
        return True

    def _call_partners(self) -> None:
        mocks, outputs = Mocks(self.partners), []
        for step in self.left.copy():
            link = step.operation.rpartition(".")[0]
            operation, partner = called(self.partners.process, step.operation), self.partners[link]
            assert operation
            request = wire.request_of(
                operation, to_xml(operation.input, step.values), partner.address
            )
            response = (
                self.partners.send(request) if partner.address else mocks.respond(link, request)
            )
            answer = wire.answer_in(operation, response)
            outputs.append(self._judge_partner(step, operation, answer))
            self.left.remove(step)
        self.behaviour = Behaviour("completed", "", [], outputs)

    def _judge_partner(
        self, step: Step, operation: PortOperation, answer: Message | Fault
    ) -> Output:
        if isinstance(answer, Fault):
            is_ours = namespace_of(answer.name) == OURS
            self.doubts += [f"{step.operation} gave {answer}"] * (
                is_ours or answer.name not in operation.faults
            )
            return Output("reply", step.operation, flattened(answer.data), local(answer.name))
        validator = self.partners.process.catalogue.validator
        for part, datum in answer.items() if not operation.signature.input.encoded else ():
            assert operation.output
            if breach := validator.breach(
                deepcopy(datum.element), operation.output.parts[part].type_name
            ):
                text = f"The answer of {step.operation} is not valid: {breach.rstrip('.')}"
                self.findings.append(Finding("invalid-answer", "must", "", text))
        return Output("reply", step.operation, flattened(answer))


def called(process: Process, name: str) -> PortOperation | None:
    """A partner's operation, by `link.operation`."""
    partners = ((each.name, each.partner) for each in process.links if each.partner)
    known = (
        e for link, port in partners for e in port.operations.values() if f"{link}.{e.name}" == name
    )
    return next(known, None)


def _own_offers(harness: Harness) -> list[Offer]:
    return [each for each in harness.instance.offers if not isinstance(each.activity, Scope)]


def _is_as_given(own: Message | Fault, given: Step | None, message: Message) -> bool:
    if isinstance(own, Fault):
        return bool(given and local(own.name) == local(given.fault))
    return not given or not (given.fault or (given.values and flattened(own) != flattened(message)))
