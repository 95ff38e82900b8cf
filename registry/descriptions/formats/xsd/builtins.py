"""The shapes of XML Schema's own types."""

from decimal import Decimal
from typing import get_args

from registry.descriptions.files.xml import local, namespace_of
from registry.descriptions.formats.xsd.nodes import SOAP12_ENCODING, SOAP_ENCODING, XSD
from registry.descriptions.values.moments import MomentKind
from registry.descriptions.values.shapes import Anything, Flag, Many, Number, Shape, Temporal, Text

TEXTS = (
    *("string", "normalizedString", "token", "language", "Name", "NCName", "NMTOKEN"),
    *("ID", "IDREF", "ENTITY", "QName", "NOTATION", "anyURI", "base64Binary", "hexBinary"),
)
BITS = {"byte": 8, "short": 16, "int": 32, "long": 64}
RANGES: dict[str, tuple[int | None, int | None]] = {
    "integer": (None, None),
    "positiveInteger": (1, None),
    "nonNegativeInteger": (0, None),
    "negativeInteger": (None, -1),
    "nonPositiveInteger": (None, 0),
    **{name: (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) for name, bits in BITS.items()},
    **{f"unsigned{name.title()}": (0, 2**bits - 1) for name, bits in BITS.items()},
}


def _integer(name: str) -> Number:
    low, high = (None if bound is None else Decimal(bound) for bound in RANGES[name])
    return Number(name=name, minimum=low, maximum=high, fraction_digits=0)


BUILT_IN: dict[str, Shape] = {
    "anyType": Anything(name="anyType"),
    "anySimpleType": Text(name="anySimpleType", format="string"),
    "boolean": Flag(name="boolean"),
    "decimal": Number(name="decimal"),
    **{name: Number(name=name, floating=True) for name in ("float", "double")},
    **{name: _integer(name) for name in RANGES},
    **{name: Text(name=name, format=name) for name in TEXTS},
    **{kind: Temporal(name=kind, kind=kind) for kind in get_args(MomentKind)},
    **{
        name: Many(name=name, item=Text(name=item, format=item), min_items=1)
        for name, item in (("NMTOKENS", "NMTOKEN"), ("IDREFS", "IDREF"), ("ENTITIES", "ENTITY"))
    },
}
# SOAP encoding repeats each type, only to let it carry an id.
ENCODED = {**BUILT_IN, "base64": BUILT_IN["base64Binary"], "Struct": BUILT_IN["anyType"]}
BY_NAMESPACE = {XSD: BUILT_IN, SOAP_ENCODING: ENCODED, SOAP12_ENCODING: ENCODED}


def built_in(name: str) -> Shape | None:
    return BY_NAMESPACE.get(namespace_of(name), {}).get(local(name))
