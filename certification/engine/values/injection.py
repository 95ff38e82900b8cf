"""The four faults that can be injected into a call to a partner or a dependency."""

from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import Literal, get_args

from certification.engine.bindings.soap.envelopes import NoEnvelope
from certification.engine.bindings.soap.garbling import garblings
from certification.engine.values.invalid import broken
from registry.descriptions.values.shapes import Fields, Record

Kind = Literal["failure", "delay", "noise", "wrong-data"]
KINDS: tuple[Kind, ...] = get_args(Kind)
PHRASES: dict[Kind, str] = {
    "failure": "the connection fails",
    "delay": "the answer is late",
    "noise": "the answer is garbled",
    "wrong-data": "the answer holds wrong data",
}


@dataclass(frozen=True, slots=True)
class Injection:
    """`seconds` is the length of a delay. `variant` picks among the noises, or the wrong data."""

    kind: Kind
    seconds: float = 0
    variant: int = 0


def noisy(body: bytes, variant: int = 0) -> tuple[str, bytes]:
    """A phrase that says what the noise did, and what is left of an XML or JSON body.

    The first variant breaks the syntax. Later ones break the structure of a SOAP envelope.
    """
    noises = [("a message that is cut off", body[: len(body) // 2])]
    try:
        noises += garblings(body)
    except NoEnvelope:
        noises.append(("a message with stray bytes", b"\x00\xff" + body))
    return noises[variant % len(noises)]


def wrong_data(
    record: Record, fields: Fields, variant: int = 0, keeps_fields: bool = False
) -> tuple[str, Fields] | None:
    """Which rule of the schema is broken, and valid `fields` with that one broken.

    None if there is no rule. With `keeps_fields`, none of the outermost fields comes or goes.
    """
    variations = broken(record, fields, Random(0))
    fitting = (e for e in variations if not keeps_fields or e.inputs.keys() == fields.keys())
    if not (found := list(islice(fitting, variant + 1))):
        return None
    chosen = found[variant % len(found)]
    return chosen.phrase, chosen.inputs
