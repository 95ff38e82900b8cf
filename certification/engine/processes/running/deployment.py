"""The instances of one process, and which of them a message is for.

It has no clock and no network: its driver sets `now`, posts letters and answers calls.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from certification.engine.processes.running.control import perform
from certification.engine.processes.running.correlating import binding_sets, fits
from certification.engine.processes.running.faults import OURS, Fault, Halt, standard
from certification.engine.processes.running.instance import (
    Call,
    Frame,
    Instance,
    Letter,
    Offer,
    Watcher,
)
from certification.engine.processes.running.scopes import report_uncompensated
from certification.engine.processes.running.trees import Message
from registry.descriptions.files.xml import qualified
from registry.descriptions.formats.bpel.model import Port, Process

MOST_STEPS = 100_000
PLACEHOLDER = "urn:audition:partner:"
ENDED = qualified(OURS, "processTerminated")


@dataclass(eq=False)
class Deployment:
    """`address` is its own, and `addresses` are its partners' by link, where they have one."""

    process: Process
    watcher: Watcher = field(default_factory=Watcher)
    now: float = 0.0
    most_steps: int = MOST_STEPS
    is_test: bool = False
    address: str = "urn:audition:process"
    addresses: Mapping[str, str] = field(default_factory=dict)
    instances: list[Instance] = field(default_factory=list)

    def address_of(self, link: str, is_mine: bool) -> str:
        return self.address if is_mine else self.addresses.get(link, PLACEHOLDER + link)

    def start(self) -> Instance:
        """A new instance, run until it waits for its first message."""
        instance = Instance(self, perform)
        instance.kernel.start(self._live(instance))
        self.instances.append(instance)
        self._run(instance)
        return instance

    def post(self, letter: Letter) -> bool:
        """Whether an instance took it. If not, one may be ready for it later."""
        offers = [offer for each in self.instances for offer in takers(each, letter)]
        ready = [each for each in offers if not _lacks_a_value(each)]
        tied = [each for each in ready if each.port and binding_sets(each.frame, each.port)]
        if not ready and any(self._expects(each, letter) for each in self.instances):
            return False
        if not ready and any(p.starts and _serves(p, letter) for p in self.process.inbound):
            return self._start_with(letter)
        for offer in tied or ready or offers:
            self.deliver(offer, letter)
            return True
        return False

    def deliver(self, offer: Offer, letter: Letter) -> None:
        offer.letter, offer.objection = letter, _objection(offer, letter)
        self.fire(offer)

    def fire(self, offer: Offer) -> None:
        offer.signal.set(offer)
        self._run(offer.frame.instance)

    def answer(self, call: Call, answer: Message | Fault) -> None:
        call.answer.set(answer)
        self._run(call.frame.instance)

    def next_alarm(self) -> Offer | None:
        timed = (offer for each in self.instances for offer in each.offers if offer.due is not None)
        return min(timed, key=lambda offer: offer.due or 0, default=None)

    def end(self, instance: Instance, outcome: str, ending: Fault | Halt | None = None) -> None:
        instance.outcome, instance.ending = outcome, ending
        self.instances.remove(instance)
        instance.kernel.close()
        for request in () if self.is_test else instance.requests:
            request.letter.respond(parting_fault(instance))

    def _start_with(self, letter: Letter) -> bool:
        instance = self.start()
        for offer in takers(instance, letter):
            self.deliver(offer, letter)
            return True
        if not instance.outcome:
            self.end(instance, "overran", Halt("overran", "it waits before its first receive"))
        letter.respond(parting_fault(instance))
        return True

    def _expects(self, instance: Instance, letter: Letter) -> bool:
        """The letter has the values of a busy instance, so it must not start another."""
        ports = [each for each in self.process.inbound if not each.starts and _serves(each, letter)]
        return any(
            binding_sets(frame, port) and fits(frame, port, letter.message)
            for frame in instance.frames
            for port in ports
        )

    async def _live(self, instance: Instance) -> None:
        try:
            await perform(self.process.root, Frame(instance))
        except Fault as fault:
            instance.ending = fault

    def _run(self, instance: Instance) -> None:
        if instance.outcome:
            return
        instance.steps *= self.is_test  # a served instance may live long, if it rests at times
        try:
            instance.kernel.run()
        except Halt as halt:
            for frame in instance.frames if halt.outcome == "exited" else ():
                report_uncompensated(frame, halt.activity)
            self.end(instance, halt.outcome, halt)
        except Exception:  # ours, and its callers must not wait for ever because of it
            self.end(instance, "overran", Halt("overran", "Audition itself failed"))
            raise
        if not (instance.outcome or instance.kernel.tasks):
            self.end(instance, "faulted" if instance.ending else "completed", instance.ending)


def parting_fault(instance: Instance) -> Fault:
    """What callers that still wait are told when an instance ends."""
    if isinstance(instance.ending, Fault):
        return instance.ending
    return Fault(ENDED, f"the process was terminated: {instance.ending or 'it is over'}")


def takers(instance: Instance, letter: Letter) -> list[Offer]:
    return [
        each
        for each in instance.offers
        if each.port and _serves(each.port, letter) and fits(each.frame, each.port, letter.message)
    ]


def _serves(port: Port, letter: Letter) -> bool:
    return port.operation is letter.operation and letter.link in ("", port.link.name)


def _lacks_a_value(offer: Offer) -> bool:
    correlations = offer.port.correlations if offer.port else []
    return any(each.initiate == "no" and not offer.frame[each.set] for each in correlations)


def _objection(offer: Offer, letter: Letter) -> Fault | None:
    """The rounds of one parallel forEach queue up. Two different activities are in conflict."""
    assert offer.port
    sets = {each.set for each in offer.port.correlations}
    for other in takers(offer.frame.instance, letter):
        port = other.port
        if port and port is not offer.port and port.link is offer.port.link:
            is_same = {each.set for each in port.correlations} == sets
            reason = f"{offer.activity.id} and {other.activity.id} both wait for {port.name}"
            return standard("conflictingReceive" if is_same else "ambiguousReceive", reason)
    return None
