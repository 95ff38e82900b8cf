"""One instance under test, on a virtual clock, with its partners and all that is seen of it."""

from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial

from certification.engine.processes import findings, wire
from certification.engine.processes.cases.model import Output, Step
from certification.engine.processes.findings import Finding
from certification.engine.processes.messages import flattened, from_xml, plain, to_xml
from certification.engine.processes.mocking import Mocks
from certification.engine.processes.partners import Partners
from certification.engine.processes.protocols import Referee
from certification.engine.processes.running.correlating import binding_sets, keys_of
from certification.engine.processes.running.deployment import Deployment, takers
from certification.engine.processes.running.faults import UNREACHABLE, Fault, Halt
from certification.engine.processes.running.instance import Call, Frame, Happening, Letter, Watcher
from certification.engine.processes.running.trees import Message, set_text, text_of
from certification.engine.values.injection import Injection, noisy, wrong_data
from portal.network.messages import Response
from registry.descriptions.files.xml import local
from registry.descriptions.formats.bpel.data import Form, PortOperation
from registry.descriptions.formats.bpel.model import Port, Reply
from registry.descriptions.values.conversion import typed

START = 1_735_689_600.0  # 2025-01-01T00:00:00Z
MOST_STEPS = 20_000
MOST_ALARMS = 20_000


@dataclass(eq=False)
class Log(Watcher):
    happenings: list[Happening] = field(default_factory=list)
    path: list[str] = field(default_factory=list)
    entered: dict[str, None] = field(default_factory=dict)
    latest: str = ""

    def happened(self, happening: Happening) -> None:
        self.happenings.append(happening)
        if happening.kind == "branched":
            self.path.append(happening.detail)
        elif happening.kind == "entered":
            self.entered[happening.activity], self.latest = None, happening.activity


def correlated(frame: Frame, port: Port, message: Message) -> bool:
    """Writes into a new message the values that tie it to the instance. Says if that changed it."""
    is_changed = False
    for each in binding_sets(frame, port):
        try:
            keys = keys_of(frame, each, port.form, message)
        except Fault:
            continue
        for found, known in zip(keys, frame[each], strict=True):
            if found.value != known.value and found.node is not None:
                set_text(found.node, text_of(plain(known.value)))
                is_changed = True
    return is_changed


class Harness:
    """Unless it `is_judged`, it spends no time on outputs and findings."""

    def __init__(self, partners: Partners, log: Log, is_judged: bool = True) -> None:
        self.partners, self.log, self.process = partners, log, partners.process
        self.outputs: list[Output] = []
        self.findings: list[Finding] = []
        self.late: dict[Call, tuple[float, Message | Fault]] = {}
        self.injected = ""
        self._is_judged, self._alarms = is_judged, 0
        self._mocks = Mocks(partners)
        self._referees: dict[str, Referee | None] = {}
        self._askers: dict[Letter, tuple[str, str]] = {}
        self.deployment = Deployment(self.process, log, START, MOST_STEPS, is_test=True)
        self.deployment.addresses = partners.addresses
        self.instance = self.deployment.start()
        self.wait(0)

    @property
    def outcome(self) -> str:
        return self.instance.outcome

    @property
    def fault(self) -> str:
        return local(ending.name) if isinstance(ending := self.instance.ending, Fault) else ""

    @property
    def next_due(self) -> float | None:
        alarm = self.deployment.next_alarm()
        dues = [due for call, (due, _) in self.late.items() if call in self.instance.calls]
        return min(dues + ([alarm.due] if alarm and alarm.due is not None else []), default=None)

    def send(self, port: Port, message: Message) -> bool:
        """Whether the instance took it."""
        letter = Letter(port.operation, message, lambda answer: replied(answer), port.link.name)
        replied = partial(self._replied, letter, port)
        if not (offers := takers(self.instance, letter)):
            return False
        if port.operation.output:
            self._askers[letter] = port.name, offers[0].activity.id
        self.deployment.deliver(offers[0], letter)
        self.wait(0)
        return True

    def answer(self, call: Call, step: Step, message: Message) -> Message | Fault:
        """A mocked or live partner gives its own answer. Returns it as it was before injection."""
        invoke, injection = call.invoke, step.injection
        operation = invoke.request.operation
        self._put_out(
            Output("call", invoke.request.name), invoke.id, invoke.request.form, call.message
        )
        if step.fault or injection:
            how = injection.kind if injection else f"fault {local(step.fault)}"
            self.log.path.append(f"{invoke.id}:{how}")
        is_lost = injection and injection.kind == "failure"
        scripted = _fault_of(operation, step.fault, message) if step.fault else message
        own = self._exchange(call, None if is_lost else scripted)
        answer = self._spoiled(operation, own, injection) if injection else own
        if injection and injection.kind == "delay":
            self.late[call] = self.deployment.now + injection.seconds, answer
        else:
            self.deployment.answer(call, answer)
        self.wait(0)
        return own

    def wait(self, seconds: float) -> None:
        """Lets time pass, and everything that falls due in it happen."""
        deployment = self.deployment
        until = deployment.now + seconds
        while not self.outcome and (due := self.next_due) is not None and due <= until:
            deployment.now, self._alarms = max(deployment.now, due), self._alarms + 1
            alarm = deployment.next_alarm()
            if self._alarms > MOST_ALARMS:
                self.overrun(f"more than {MOST_ALARMS:,} alarms go off")
            elif alarm and alarm.due == due:
                deployment.fire(alarm)
            else:
                call = next(e for e in self.instance.calls if self.late.get(e, (None,))[0] == due)
                self._arrive(call)
        deployment.now = until

    def overrun(self, reason: str) -> None:
        self.deployment.end(self.instance, "overran", Halt("overran", reason))

    def finish(self) -> None:
        instance = self.instance
        if not instance.outcome:
            self.deployment.end(
                instance, "waiting" if instance.offers or instance.calls else "stuck"
            )
        if self._is_judged:
            self.findings += findings.on_ending(self.process, instance, dict(self._askers.values()))
            self.findings += filter(None, map(findings.on_happening, self.log.happenings))

    def _arrive(self, call: Call) -> None:
        """A late answer that the process still waits for."""
        for operation, _ in self._askers.values():
            text = f"The caller of {operation} waits for as long as {call.invoke.id} does"
            self.findings.append(Finding("long-wait", "should", call.invoke.id, text))
        self.deployment.answer(call, self.late.pop(call)[1])

    def _replied(self, letter: Letter, port: Port, answer: Message | Fault) -> None:
        del self._askers[letter]
        reply = self.process.activities[self.log.latest]
        assert isinstance(reply, Reply)
        data = answer.data if isinstance(answer, Fault) else answer
        output = Output("reply", port.name, fault=local(reply.fault))
        self._put_out(output, reply.id, reply.port.form, data)

    def _put_out(self, output: Output, activity: str, form: Form, message: Message) -> None:
        if not self._is_judged:
            return
        output.values, output.after = flattened(message), round(self.deployment.now - START, 3)
        self.outputs.append(output)
        validator = self.process.catalogue.validator
        for part, kind in form.parts.items():
            if breach := validator.breach(deepcopy(message[part].element), kind.type_name):
                text = f"{activity} sends a message that is not valid: {breach.rstrip('.')}"
                self.findings.append(Finding("invalid-message", "should", activity, text))

    def _exchange(self, call: Call, scripted: Message | Fault | None) -> Message | Fault:
        """Without a `scripted` answer the connection fails, and the partner is not called."""
        operation = call.invoke.request.operation
        link = self.partners.link_for(call) or call.invoke.request.link.name
        partner, referee = self.partners[link], self._referee(link)
        answer = Fault(UNREACHABLE, "the connection failed") if scripted is None else scripted
        if partner.is_isolated and not referee:
            return answer
        request = wire.request_of(operation, call.message, partner.address)
        response: Response | None = None
        if scripted is not None and partner.is_isolated:
            response = wire.response_of(operation, scripted, wire.version_of(operation))
        elif scripted is not None:
            send = self.partners.send if partner.address else partial(self._mocks.respond, link)
            answer = wire.answer_in(operation, response := send(request))
        response = None if response and response.failure else response
        if referee and (reason := referee.objection(request, response, self.deployment.now)):
            text = f"{call.invoke.id} breaks the protocol of '{link}': {reason}"
            self.findings.append(Finding("protocol", "must", call.invoke.id, text))
        return answer

    def _referee(self, link: str) -> Referee | None:
        if self._is_judged and link not in self._referees:
            known = self.partners.specification(link)
            start = self.partners[link], self.deployment.now
            self._referees[link] = Referee(known, *start) if known and known.protocols else None
        return self._referees.get(link)

    def _spoiled(
        self, operation: PortOperation, answer: Message | Fault, injection: Injection
    ) -> Message | Fault:
        form = operation.output
        if form and injection.kind == "noise":
            response = wire.response_of(operation, answer, wire.version_of(operation))
            self.injected, response.body = noisy(response.body, injection.variant)
            return wire.answer_in(operation, response)
        if form and injection.kind == "wrong-data" and not isinstance(answer, Fault):
            values = typed(form.record, from_xml(form, answer))
            if found := wrong_data(form.record, values, injection.variant, keeps_fields=True):
                self.injected = found[0]
                return to_xml(form, found[1])
        return answer


def declared_fault(operation: PortOperation, name: str) -> tuple[str, Form | None]:
    """The full name and the form of a fault that a step names."""
    declared = (each for each in operation.faults.items() if name in (each[0], local(each[0])))
    return next(declared, (name, None))


def _fault_of(operation: PortOperation, name: str, data: Message) -> Fault:
    full_name, form = declared_fault(operation, name)
    return Fault(full_name, "", form, data)
