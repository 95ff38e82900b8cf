"""Runs a process as a SOAP service, in real time. One thread does all the interpreting."""

import logging
import threading
import time
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import Future, InvalidStateError, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Self

from certification.engine.bindings.serving import (
    MOST_BYTES,
    WSDL_QUERY,
    Reply,
    in_plain_text,
    too_large,
)
from certification.engine.bindings.soap.envelopes import Envelope
from certification.engine.bindings.soap.serving_documents import Documents
from certification.engine.bindings.soap.versions import SOAP11, Version
from certification.engine.processes import wire
from certification.engine.processes.messages import to_xml, usual
from certification.engine.processes.mocking import Mocks
from certification.engine.processes.partners import Partners
from certification.engine.processes.running.deployment import Deployment
from certification.engine.processes.running.faults import OURS, UNREACHABLE, Fault
from certification.engine.processes.running.instance import Call, Letter
from certification.engine.processes.running.trees import Message
from portal.network.messages import Request
from portal.network.policy import check_url, origin_of
from registry.descriptions.files.xml import local, qualified, tag_of
from registry.descriptions.formats.bpel.data import PortOperation
from registry.descriptions.formats.bpel.model import Process, Wait
from registry.descriptions.problems import SpecificationError
from registry.descriptions.values.moments import Moment
from registry.descriptions.wording import series

MOST_INSTANCES = 10_000
MOST_CALLS_AT_ONCE = 64
HELD_SECONDS = 20  # how long a message may wait for its instance to be ready
REFUSED = qualified(OURS, "messageRefused")

log = logging.getLogger(__name__)


class Service:
    """Serves within a `with` block.

    A process may move a partner link to another path on its partner's server, or to one of the
    `allowed` addresses.
    """

    def __init__(self, partners: Partners, allowed: Collection[str] = ()) -> None:
        process = partners.process
        if process.demands:
            remedy = 'Remove mustUnderstand="yes" to run the process without it.'
            first = process.demands[0]
            raise SpecificationError.at(first.place, f"{first.message} {remedy}")
        if _has_timers(process):  # the first reading is slow, and must not eat into a timer
            Moment.parse("duration", "PT0S")
        self.deployment = Deployment(process, addresses=partners.addresses)
        self._partners, self._allowed, self._mocks = partners, allowed, Mocks(partners)
        self._operations = list(dict.fromkeys(port.operation for port in process.inbound))
        offered = next(port.link.mine for port in process.inbound if port.starts)
        self._documents = Documents(process.catalogue.bundle, offered.file if offered else "")
        self._jobs: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._held: dict[Letter, float] = {}
        self._placed: set[Call] = set()
        self._callers = ThreadPoolExecutor(MOST_CALLS_AT_ONCE)
        self._thread = threading.Thread(target=self._work, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._jobs.put(None)
        self._thread.join()
        self._callers.shutdown(wait=False, cancel_futures=True)
        for instance in self.deployment.instances.copy():
            self.deployment.end(instance, "exited")

    def respond(
        self, method: str, target: str, headers: Mapping[str, str], body: bytes
    ) -> Reply | Future[Reply]:
        if method == "GET" and (asked := WSDL_QUERY.fullmatch(target.partition("?")[2])):
            return self._documents.reply(asked[1], self.deployment.address)
        if method != "POST":
            return in_plain_text(405, "This is a SOAP service. POST an envelope, or GET ?wsdl.")
        if len(body) > MOST_BYTES:
            return too_large()
        reply: Future[Reply] = Future()
        self._jobs.put(partial(self._take, headers, body, reply))
        return reply

    def _work(self) -> None:
        while True:
            try:
                if (job := self._jobs.get(timeout=self._rest())) is None:
                    return
            except Empty:
                job = None
            self.deployment.now = time.time()
            try:
                if job:
                    job()
                self._settle()
            except Exception:  # the other instances must live on
                log.exception("This is a fault in Audition, not in the process.")

    def _rest(self) -> float:
        alarm = self.deployment.next_alarm()
        due = min([*self._held.values(), *([alarm.due or 0] if alarm else [])], default=None)
        return HELD_SECONDS if due is None else min(max(due - time.time(), 0), HELD_SECONDS)

    def _settle(self) -> None:
        deployment = self.deployment
        self._post()  # first, since a message may have queued while an alarm fell due
        if (alarm := deployment.next_alarm()) and (alarm.due or 0) <= deployment.now:
            deployment.fire(alarm)
            self._post()
        for letter, until in list(self._held.items()):
            if until <= deployment.now or not deployment.instances:
                del self._held[letter]
                letter.respond(
                    Fault(REFUSED, f"no instance waits for this {letter.operation.name}")
                )
        calls = {call: None for each in deployment.instances for call in each.calls}
        for call in (each for each in calls if each not in self._placed):
            self._place(call)
        self._placed = set(calls)

    def _post(self) -> None:
        while taken := next(filter(self.deployment.post, self._held), None):
            del self._held[taken]

    def _take(self, headers: Mapping[str, str], body: bytes, reply: Future[Reply]) -> None:
        version = SOAP11
        try:
            envelope = wire.opened(headers.get("content-type", ""), body)
            version = envelope.version
            operation, message = self._read(envelope, headers.get("soapaction", "").strip('"'))
        except wire.Unreadable as error:
            refusal = Fault(REFUSED, f"The request cannot be read: {error}.")
            content = wire.fault_envelope(refusal, version, is_senders=True)
            kind = [("Content-Type", version.content_type)]
            return _complete(reply, Reply(500 if version is SOAP11 else 400, kind, content))
        if self._is_full_for(operation):
            return _complete(reply, in_plain_text(503, "Too many instances are running."))
        letter = Letter(operation, message, partial(_answer, reply, operation, version))
        self._held[letter] = self.deployment.now + HELD_SECONDS
        return None if operation.output else letter.respond({})

    def _is_full_for(self, operation: PortOperation) -> bool:
        ports = self.deployment.process.inbound
        is_start = any(each.starts and each.operation is operation for each in ports)
        return len(self._held) + is_start * len(self.deployment.instances) >= MOST_INSTANCES

    def _read(self, envelope: Envelope, action: str) -> tuple[PortOperation, Message]:
        """Namesakes in several port types are told apart by namespace, action and then parts."""
        tag = tag_of(envelope.body[0]) if len(envelope.body) else ""
        tags = {each: wire.first_tag(each.signature.input) for each in self._operations}
        namesakes = [each for each in tags if local(tags[each]) == local(tag)]
        namesakes.sort(key=lambda each: (tags[each] != tag, each.signature.soap_action != action))
        errors = []
        for each in namesakes:
            try:
                return each, wire.message_in(envelope, each.signature.input, each.input)
            except wire.Unreadable as error:
                errors.append(error)
        what = f"<{local(tag)}>" if tag else "an empty Body"
        known = series(dict.fromkeys(map(local, tags.values())), "or")
        raise errors[0] if errors else wire.Unreadable(f"no operation takes {what}, only {known}")

    def _place(self, call: Call) -> None:
        operation, link = call.invoke.request.operation, self._partners.link_for(call)
        partner = self._partners[link or call.invoke.request.link.name]
        is_allowed = call.address in self._allowed or _share_a_server(call.address, partner.address)
        address = partner.address if link else call.address * is_allowed
        request = wire.request_of(operation, call.message, address)
        answer: Message | Fault
        if address:
            self._callers.submit(self._call, call, request)
            return
        if partner.address:
            reason = f"{call.address} is not on the partner's server. See --allow-address"
            answer = Fault(UNREACHABLE, reason)
        elif partner.is_mocked:
            response = self._mocks.respond(link or call.invoke.request.link.name, request)
            answer = wire.answer_in(operation, response)
        else:
            answer = to_xml(operation.output, usual(operation.output)) if operation.output else {}
        self._jobs.put(partial(self.deployment.answer, call, answer))

    def _call(self, call: Call, request: Request) -> None:
        response, operation = self._partners.send(request), call.invoke.request.operation
        self._jobs.put(lambda: self.deployment.answer(call, wire.answer_in(operation, response)))


def _has_timers(process: Process) -> bool:
    activities = process.activities.values()
    return any(isinstance(e, Wait) or any(arm.timer for arm in e.arms) for e in activities)


def _share_a_server(assigned: str, given: str) -> bool:
    try:
        check_url(assigned)
    except ValueError:
        return False
    return origin_of(assigned) == origin_of(given)


def _answer(
    reply: Future[Reply], operation: PortOperation, version: Version, answer: Message | Fault
) -> None:
    response = wire.response_of(operation, answer, version)
    headers = [("Content-Type", response.content_type)] if response.content_type else []
    _complete(reply, Reply(response.status, headers, response.body))


def _complete(future: Future[Reply], reply: Reply) -> None:
    with suppress(InvalidStateError):  # a one-way message was accepted already
        future.set_result(reply)
