"""The answers that a proxy gives when a fault is injected."""

from contextlib import suppress

from certification.engine.bindings.base import Answer, Outcome
from certification.engine.bindings.serving import Reply, Responder
from certification.engine.mock.results import plainest
from certification.engine.values.injection import noisy, wrong_data
from certification.engine.values.valid import NoValue
from registry.descriptions.values.shapes import Record

REASON = "Audition injected this fault."


def declared_fault(responder: Responder, fault: str, reason: str = REASON) -> Reply | None:
    form = responder.forms(fault)[0]
    with suppress(NoValue):
        return responder.write(form, plainest(form.shape, reason), reason)
    return None


def spoiled(kind: str, responder: Responder, reply: Reply, answer: Answer) -> Reply | None:
    """None where the answer offers nothing to spoil."""
    if kind == "delay":
        return reply
    if kind == "noise":
        return reply._replace(body=noisy(reply.body)[1]) if reply.body else None
    forms = responder.forms(None) if answer.outcome is Outcome.SUCCESS else []
    for form in (each for each in forms if each.status == reply.status):
        if isinstance(form.shape, Record) and isinstance(answer.result, dict):
            if wrong := wrong_data(form.shape, answer.result):
                return responder.write(form, wrong[1], "")
        elif form.shape:
            return responder.write(form, {"wrong": "data"}, "")
    return None
