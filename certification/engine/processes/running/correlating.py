"""Correlation sets: the values that tie messages to an instance."""

from typing import Any, NamedTuple

from certification.engine.processes.running.evaluating import evaluate
from certification.engine.processes.running.faults import Fault, standard
from certification.engine.processes.running.instance import Frame
from certification.engine.processes.running.trees import Datum, Message, text_of
from registry.descriptions.formats.bpel.data import CorrelationSet, Expression, Form, Kind, Property
from registry.descriptions.formats.bpel.model import Port
from registry.descriptions.values.conversion import typed
from registry.descriptions.values.shapes import Text


class Key(NamedTuple):
    """The value of one property, and where it was found."""

    value: object
    node: Any
    datum: Datum
    kind: Kind
    query: Expression | None


def key_of(frame: Frame, wanted: Property, form: Form, message: Message) -> Key:
    part, query = wanted.aliases[form.key]
    datum = message.get(part)
    found = [datum.element] if datum else []
    found = evaluate(frame, query, datum.element) if datum and query else found
    if datum is None or (isinstance(found, list) and len(found) != 1):
        raise standard("selectionFailure", f"the message does not hold one '{wanted.name}'")
    text = text_of(found)
    value = text if isinstance(wanted.shape, Text) else typed(wanted.shape, text.strip())
    return Key(value, found[0] if isinstance(found, list) else None, datum, form.parts[part], query)


def keys_of(frame: Frame, correlated: CorrelationSet, form: Form, message: Message) -> list[Key]:
    return [key_of(frame, each, form, message) for each in correlated.properties]


def binding_sets(frame: Frame, port: Port) -> list[CorrelationSet]:
    """Those whose values a message must have, to be taken here."""
    return [each.set for each in port.correlations if each.initiate != "yes" and frame[each.set]]


def fits(frame: Frame, port: Port, message: Message) -> bool:
    try:
        return all(
            found.value == known.value
            for each in binding_sets(frame, port)
            for found, known in zip(
                keys_of(frame, each, port.form, message), frame[each], strict=True
            )
        )
    except Fault:
        return False


def correlate(frame: Frame, port: Port, message: Message) -> None:
    """Initiates the sets of a message, or checks it against them."""
    for correlated, initiate in port.correlations:
        known = frame[correlated]
        if initiate == ("yes" if known else "no"):
            state = "has a value already" if known else "has no value yet"
            raise standard("correlationViolation", f"'{correlated.name}' {state}")
        keys = keys_of(frame, correlated, port.form, message)
        for found, earlier in zip(keys, known or (), strict=False):
            frame.instance.around.watcher.correlated(found, earlier, found.value == earlier.value)
            if found.value != earlier.value:
                reason = f"'{correlated.name}' is '{earlier.value}', but this has '{found.value}'"
                raise standard("correlationViolation", reason)
        frame[correlated] = known or keys
