"""A shape as a finite tree of rows, for people to read."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from certification.outlines.facets import limits_of, type_of
from registry.descriptions.values.shapes import Field, Group, Many, OneOf, Record, Shape
from registry.descriptions.wording import clipped

MOST_ROWS = 600
DEEPEST = 10
LONGEST_DOCUMENTATION = 600


@dataclass
class Row:
    """A field, or without a name a group or an alternative. A `cut` one has fields not shown."""

    name: str
    type: str
    required: bool = True
    limits: list[str] = field(default_factory=list)
    documentation: str = ""
    recursive: bool = False
    cut: bool = False
    rows: list["Row"] = field(default_factory=list)


Part = Field | Group | Shape


def tree_of(shape: Shape) -> Row:
    """Level by level, so that a large message loses only its deepest fields."""
    root, room = _row(shape), MOST_ROWS
    waiting: deque[tuple[Row, Part, tuple[Part, ...]]] = deque([(root, shape, ())])
    while waiting:
        row, part, above = waiting.popleft()
        holder = _holder(part)
        row.recursive = holder in above
        if row.recursive or not (parts := list(_parts(holder))):
            continue
        row.cut = room <= 0 or len(above) >= DEEPEST
        if not row.cut:
            room -= len(parts)
            row.rows = [_row(each) for each in parts]
            waiting += ((r, p, (*above, holder)) for r, p in zip(row.rows, parts, strict=True))
    return root


def _holder(part: Part) -> Part:
    """What has the fields: for a list, its item."""
    holder = part.shape if isinstance(part, Field) else part
    for _ in range(DEEPEST):
        holder = holder.item if isinstance(holder, Many) else holder
    return holder


def _parts(holder: Part) -> Iterator[Part]:
    if isinstance(holder, OneOf):
        yield from holder.alternatives
    elif isinstance(holder, Record):
        yield from _members(Group(members=(holder.content,)))
    elif isinstance(holder, Group):
        yield from _members(holder)


def _members(group: Group) -> Iterator[Part]:
    """A group that says nothing of its own gives way to its members."""
    for member in group.members:
        if isinstance(member, Field):
            yield member
        elif member.required and member.kind == group.kind:
            yield from _members(member)
        elif any(member):
            yield member


def _row(part: Part) -> Row:
    if isinstance(part, Group):
        return Row("", "exactly one of" if part.kind == "choice" else "together", part.required)
    if isinstance(part, Shape):
        return Row("", type_of(part), limits=limits_of(part))
    limits = limits_of(part.shape) + ["may be null"] * part.nullable
    documentation = clipped(part.documentation, LONGEST_DOCUMENTATION)
    return Row(part.name, type_of(part.shape), part.required, limits, documentation)
