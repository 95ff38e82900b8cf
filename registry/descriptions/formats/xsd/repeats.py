"""Says in fields and groups how often a particle may occur."""

from dataclasses import replace

from registry.descriptions.formats.xsd.model import (
    ITEMS,
    Gap,
    Member,
    XmlField,
    flattened,
    xml_record,
)
from registry.descriptions.values.shapes import Group, Many


def occurring(member: Member, low: int, high: int | None) -> Member:
    if high == 1:
        return member if low else _optional(member)
    if isinstance(member, XmlField):
        return _multiplied(member, low, high)
    assert isinstance(member, Group)
    if not any(member):
        return member
    return _as_lists(member, low, high) or _as_items(member, low, high)


def _optional(member: Member) -> Member:
    if isinstance(member, XmlField) and member.repeats and _counts(member)[0] == 1:
        return _multiplied(member, 0, 1)
    return replace(member, required=False)


def _counts(field: XmlField) -> tuple[int, int | None]:
    if field.repeats and isinstance(field.shape, Many):
        return field.shape.min_items if field.required else 0, field.shape.max_items
    return int(field.required), 1


def _multiplied(field: XmlField, low: int, high: int | None) -> XmlField:
    least, most = _counts(field)
    many = Many(item=field.each, min_items=least * low, max_items=high and most and high * most)
    return replace(field, shape=many, repeats=True, required=many.min_items > 0, nullable=False)


def _as_lists(group: Group, low: int, high: int | None) -> Member | None:
    """A list for each element, where writing one list after another is valid."""
    members = _alternatives(group) if group.kind == "choice" else list(group.members)
    fields = [each for each in members if isinstance(each, XmlField) and _counts(each)[0] <= 1]
    gaps = [each for each in members if isinstance(each, Gap)]
    if len(fields) + len(gaps) < len(members):
        return None
    low = low if group.required else 0
    if group.kind == "all" and len(fields) > 1 and any(each.required for each in fields):
        return None
    if group.kind == "all" or (high is None and not low):
        return Group(members=(*(_multiplied(each, low, high) for each in fields), *gaps))
    lists = tuple(_multiplied(each, max(low, 1), high) for each in fields)
    return Group(kind="choice", members=lists, required=low > 0)


def _alternatives(choice: Group) -> list[Member]:
    found: list[Member] = []
    for member in choice.members:
        is_choice = isinstance(member, Group) and member.kind == "choice"
        found += _alternatives(member) if isinstance(member, Group) and is_choice else [member]
    return found


def _as_items(group: Group, low: int, high: int | None) -> XmlField:
    """A list of records, one for each round of the group."""
    first = next(each for each in flattened(group) if isinstance(each, XmlField))
    record = xml_record(group, namespace=first.tag.rpartition("}")[0][1:])
    return _multiplied(XmlField(name=ITEMS, shape=record, role="items"), low, high)


def spliced(members: list[Member]) -> list[Member]:
    """Without the sequences that only nest."""
    found: list[Member] = []
    for each in members:
        is_plain = type(each) is Group and each.kind == "all" and each.required
        found += each.members if is_plain and isinstance(each, Group) else [each]
    return found
