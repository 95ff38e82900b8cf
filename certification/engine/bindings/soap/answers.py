"""Decides what kind of answer an HTTP response is."""

import re

from certification.engine.bindings.base import BARRIER_STATUSES, Answer, Outcome
from certification.engine.bindings.soap.bodies import MessageReader
from certification.engine.bindings.soap.envelopes import (
    Envelope,
    NoEnvelope,
    TooDeep,
    open_envelope,
)
from certification.engine.bindings.soap.faults import read_fault
from certification.engine.bindings.soap.reader import Reader
from certification.engine.bindings.traces import SEARCHED_CHARACTERS, holds_stack_trace
from portal.network.messages import Response
from registry.descriptions.formats.wsdl.model import Signature
from registry.descriptions.formats.xsd.validator import Validator
from registry.descriptions.values.unread import TOO_DEEP

HTML = re.compile(r"<!doctype html|<(?:html|body|h1)[\s>]", re.IGNORECASE)


class AnswerReader:
    def __init__(self, signature: Signature, reader: Reader, validator: Validator) -> None:
        self._signature = signature
        self._validator = validator
        self._output = (
            MessageReader(signature.output, reader, validator) if signature.output else None
        )

    def read(self, response: Response) -> Answer:
        status = response.status
        try:
            envelope = open_envelope(response.content_type, response.body)
        except TooDeep:
            return _too_deep(status)
        except NoEnvelope as instead:
            return self._without_envelope(response, str(instead))
        for fault in envelope.body:
            if fault.tag == envelope.version.fault:
                return read_fault(fault, envelope, status, self._signature, self._validator)
        if not 200 <= status < 300:
            return self._without_envelope(response, "an envelope without a fault")
        try:
            return self._success(envelope, status)
        except RecursionError:
            return _too_deep(status)

    def _success(self, envelope: Envelope, status: int) -> Answer:
        if self._output is None:
            phrase = "a one-way operation was answered with an envelope"
            return Answer(Outcome.SUCCESS, status, departures=(("R2714", phrase),))
        content, breach = self._output.skim(envelope)
        wanted = self._signature.binding.version
        if envelope.version.number != wanted:
            breach = f"the envelope is of SOAP {envelope.version.number}, not {wanted}"
        return Answer(Outcome.SUCCESS, status, content, (), "", breach, tuple(envelope.departures))

    def _without_envelope(self, response: Response, instead: str) -> Answer:
        status = response.status
        if status in BARRIER_STATUSES:
            return Answer(
                Outcome.BARRIER, status, faults=(str(status),), summary=f"status {status}"
            )
        if 300 <= status < 400:  # WS-I allows one, but no address in an answer is ever called
            summary = (
                f"a redirect with status {status} to {response.header('Location') or 'nowhere'}"
            )
            return Answer(Outcome.BARRIER, status, faults=(str(status),), summary=summary)
        text = response.body[:SEARCHED_CHARACTERS].decode(errors="replace")
        if holds_stack_trace(text):
            instead = "a stack trace"
        elif HTML.search(text, 0, 1_000) and ":Envelope" not in text:
            instead = "an HTML page"
        elif 200 <= status < 300:
            is_right = self._output is None  # its client must ignore whatever body comes
            return Answer(Outcome.SUCCESS, status, breach="" if is_right else f"it is {instead}")
        return Answer(Outcome.UNGRACEFUL, status, summary=f"{instead} with status {status}")


def _too_deep(status: int) -> Answer:
    outcome = Outcome.SUCCESS if 200 <= status < 300 else Outcome.REFUSAL
    return Answer(outcome, status, unchecked=TOO_DEEP)
