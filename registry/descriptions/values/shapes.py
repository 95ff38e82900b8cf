"""What a message may hold, whichever schema language said so.

A value of a shape is plain Python: `str`, `int`, `Decimal` (every other number, floating ones
too), `bool`, `Moment`, a `list`, a `dict` by field name, or `None` for nil and JSON's null. An
absent field has no key. Readers subclass these to keep what their binding needs.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any, Literal, TypeAlias, TypeVar

from registry.descriptions.values.moments import Moment, MomentKind

Value: TypeAlias = Any
Fields: TypeAlias = dict[str, Value]


@dataclass(eq=False, kw_only=True)
class Shape:
    """Compared by identity, since shapes may be recursive."""

    name: str = ""
    enumeration: tuple[Value, ...] | None = None
    examples: tuple[Value, ...] = ()


@dataclass(eq=False, kw_only=True)
class Anything(Shape):
    """Any value at all."""


@dataclass(eq=False, kw_only=True)
class Scalar(Shape):
    # Each must be found in the written form by `search`, so XSD's patterns come anchored.
    patterns: tuple[re.Pattern[str], ...] = ()
    respelled: bool = False  # the writer picks a form that suits them, such as 007 for 7


@dataclass(eq=False, kw_only=True)
class Flag(Scalar):
    pass


@dataclass(eq=False, kw_only=True)
class Text(Scalar):
    """`format` is an XSD built-in (`token`, `anyURI`) or a JSON Schema format (`uuid`, `email`).

    Binary data is its text, in the format `base64Binary` or `hexBinary`; lengths count its bytes.
    """

    format: str = ""
    min_length: int = 0
    max_length: int | None = None


@dataclass(eq=False, kw_only=True)
class Number(Scalar):
    """An integer has 0 `fraction_digits`. A `floating` one may be rounded by the service."""

    minimum: Decimal | None = None
    maximum: Decimal | None = None
    exclusive_minimum: bool = False
    exclusive_maximum: bool = False
    fraction_digits: int | None = None
    total_digits: int | None = None
    multiple_of: Decimal | None = None
    floating: bool = False


@dataclass(eq=False, kw_only=True)
class Temporal(Scalar):
    kind: MomentKind
    minimum: Moment | None = None
    maximum: Moment | None = None
    exclusive_minimum: bool = False
    exclusive_maximum: bool = False
    needs_zone: bool = False


@dataclass(eq=False, kw_only=True)
class Many(Shape):
    """A repeatable element, an XSD list, or an array."""

    item: Shape
    min_items: int = 0
    max_items: int | None = None
    unique: bool = False


@dataclass(eq=False, kw_only=True)
class OneOf(Shape):
    """A union, a `oneOf`, or the types that may stand for a base type.

    Where the wire must name the alternative, each is a record with a field of one fixed value.
    With `exclusive`, a value may fit only one.
    """

    read_alternatives: Callable[[], tuple[Shape, ...]]
    exclusive: bool = False

    @cached_property
    def alternatives(self) -> tuple[Shape, ...]:
        return self.read_alternatives()


@dataclass(eq=False, kw_only=True)
class Field:
    """`required` holds within its group. A repeatable element's shape is a `Many`."""

    name: str
    shape: Shape
    required: bool = True
    nullable: bool = False
    documentation: str = ""
    invented: bool = False  # a key that gives a map something to hold


@dataclass(eq=False, kw_only=True)
class Group:
    """Members that all stand together, or of which exactly one stands."""

    kind: Literal["all", "choice"] = "all"
    members: tuple["Field | Group", ...] = ()
    required: bool = True

    def __iter__(self) -> Iterator[Field]:
        for member in self.members:
            if isinstance(member, Group):
                yield from member
            else:
                yield member


@dataclass(eq=False, kw_only=True)
class Record(Shape):
    """Read on first use, which keeps large schemas cheap and lets a record hold itself.

    An `open` record admits fields that it does not name.
    """

    read_content: Callable[[], Group]
    open: bool = False

    @cached_property
    def content(self) -> Group:
        return self.read_content()

    @cached_property
    def fields(self) -> dict[str, Field]:
        return {field.name: field for field in self.content}

    @property
    def is_map(self) -> bool:
        return self.open and all(field.invented for field in self.content)


def item_of(shape: Shape) -> Shape:
    """What a list holds. Any other shape stays as it is."""
    return shape.item if isinstance(shape, Many) else shape


def record_of(*members: Field | Group, name: str = "") -> Record:
    return Record(name=name, read_content=lambda: Group(members=members))


Key = TypeVar("Key", bound=Shape | Group)
Found = TypeVar("Found")


def per_shape(work_out: Callable[[Key], Found]) -> Callable[[Key], Found]:
    """Keeps the result on the shape itself, so that it lives no longer than its specification."""
    name = f"{work_out.__module__}.{work_out.__name__}"

    def kept(shape: Key) -> Found:
        known: dict[str, Found] = vars(shape)
        if name not in known:
            known[name] = work_out(shape)
        return known[name]

    return kept


@dataclass(eq=False, kw_only=True)
class Particular(Shape):
    """A base for a reader's shapes that have more to say than their kind can state.

    `admits` is a further rule, such as `not`. `awkward` finds text that is valid but travels
    badly, such as a slash in a path; it is generated only where nothing else is valid.
    """

    admits: Callable[[Value], bool] | None = None
    awkward: re.Pattern[str] | None = None


def is_restricted(shape: Shape) -> bool:
    return isinstance(shape, Particular) and shape.admits is not None


@per_shape
def names_in(group: Group) -> frozenset[str]:
    return frozenset(field.name for field in group)
