"""What a variable holds, as far as it can be traced: a term for the nodes at each path."""

from collections.abc import Callable
from functools import partial

from certification.engine.bindings.soap.reader import XSI_NIL
from certification.engine.processes.analysis.terms import (
    NONE,
    Origin,
    Spot,
    Term,
    choice,
    constant,
    guess,
    node,
    unknown,
)
from certification.engine.processes.messages import NIL
from certification.engine.processes.running.trees import Step, Steps, fields_at, record_of, text_of
from registry.descriptions.files.xml import Element
from registry.descriptions.formats.bpel.data import Kind
from registry.descriptions.formats.xsd.model import TEXT, Family, Gap, XmlField
from registry.descriptions.values.shapes import Anything, Group, Scalar, Shape, Text

DEEPEST = 150
NIL_WORDS = Text(enumeration=("true", "1"))


class Content:
    """Past a depth of copies upon copies, what lies further back is forgotten."""

    def __init__(self, read: Callable[[Steps], Term], *made_from: "Content") -> None:
        self.depth: int = 1 + max((each.depth for each in made_from), default=0)
        self._read = read if self.depth < DEEPEST else _anything
        self.depth %= DEEPEST
        self._terms: dict[Steps, Term] = {}

    def at(self, steps: Steps = ()) -> Term:
        if steps not in self._terms:
            self._terms[steps] = self._read(steps)
        return self._terms[steps]

    def below(self, steps: Steps) -> "Content":
        return Content(lambda rest: self.at(steps + rest), self) if steps else self


def _anything(_steps: Steps) -> Term:
    return unknown()


def untraced(text: str = "…") -> Content:
    return Content(lambda steps: unknown("nodes", "/".join([text, *map(str, steps)])))


def guessed(content: Content) -> Content:
    return Content(lambda steps: guess(content.at(steps)), content)


def merged(test: Term, then: Content, otherwise: Content) -> Content:
    if then is otherwise:
        return then
    return Content(lambda steps: choice(test, then.at(steps), otherwise.at(steps)), then, otherwise)


def nothing() -> Content:
    return Content(lambda _: NONE)


def text(value: Term) -> Content:
    """An element that is given text keeps its attributes, and loses its children."""

    def read(steps: Steps) -> Term:
        return (unknown() if steps[0].tag.startswith("@") else NONE) if steps else node(value)

    return Content(read)


def fixed(element: Element) -> Content:
    def read(steps: Steps) -> Term:
        found: list[Element | str] = [element]
        for step in steps:
            found = [child for each in found for child in _children(each, step)]
        return unknown() if len(found) > 1 else node(constant(text_of(found))) if found else NONE

    return Content(read)


def _children(parent: Element | str, step: Step) -> list[Element | str]:
    if isinstance(parent, str):
        return []
    if step.tag.startswith("@"):
        return [text for key, text in parent.attrib.items() if key == step.tag[1:]]
    found: list[Element | str] = [*parent.iterchildren(step.tag)]
    return found[step.position - 1 : step.position] if step.position else found


def written(old: Content, where: Steps, new: Content) -> Content:
    def read(steps: Steps) -> Term:
        pairs = list(zip(steps, where, strict=False))
        for asked, changed in pairs:
            positions = asked.position, changed.position
            if asked.tag != changed.tag or (all(positions) and len(set(positions)) > 1):
                return old.at(steps)
        found = new.at(steps[len(where) :]) if len(steps) >= len(where) else unknown()
        return found if all(asked == changed for asked, changed in pairs) else guess(found)

    return Content(read, old, new) if where else new


def arriving(origin: Origin, part: str, kind: Kind) -> Content:
    """A part of a message about which only its schema is known."""
    return Content(partial(_in_message, Spot(origin, (part,), kind.shape, part)))


def _in_message(spot: Spot, steps: Steps) -> Term:
    is_exact = True
    for step in steps:
        if step.tag == f"@{XSI_NIL}" and spot.declared and spot.declared.nillable:
            label = f"{spot.label}/@xsi:nil"
            nil = Spot(spot.origin, (*spot.path, NIL), NIL_WORDS, label, None, spot, True)
            return guess(Term("input", "nodes", value=nil))
        if not (fields := fields_at(spot.shape, step)):
            return NONE if _is_closed(spot.shape, step) else guess(NONE)
        if (step.position or 1) > 1 and not fields[0].repeats:
            return NONE if len(fields) == 1 else unknown()
        is_exact &= len(fields) == 1 and not spot.is_first_of_many
        spot = _child(spot, fields[0], step)
    record = record_of(spot.shape)
    if record and isinstance(own := record.fields.get(TEXT), XmlField):
        is_exact &= not spot.is_first_of_many
        spot = Spot(spot.origin, (*spot.path, TEXT), own.shape, spot.label, spot.declared, spot)
    found = Term("input", "nodes", value=spot)
    return found if is_exact else guess(found)


def _child(parent: Spot, declared: XmlField, step: Step) -> Spot:
    record = record_of(parent.shape)
    is_needed = bool(record and _is_needed(record.content, declared))
    is_needed &= not (parent.declared and parent.declared.nillable)
    index = [(step.position or 1) - 1] if declared.repeats else []
    return Spot(
        parent.origin,
        (*parent.path, declared.name, *index),
        declared.each,
        f"{parent.label}/{step}",
        declared,
        parent,
        is_optional=not is_needed,
        is_first_of_many=declared.repeats and not step.position,
    )


def _is_needed(group: Group, field: XmlField) -> bool:
    if not group.required or (group.kind == "choice" and len(group.members) > 1):
        return False
    inner = (each for each in group.members if isinstance(each, Group))
    return (field in group.members and field.required) or any(_is_needed(e, field) for e in inner)


def _is_closed(shape: Shape, step: Step) -> bool:
    """Whether the schema rules out what it does not name."""
    if isinstance(shape, Anything | Family) or step.tag.startswith("@"):
        return False
    if (record := record_of(shape)) is None:
        return isinstance(shape, Scalar)
    loose = (isinstance(each, Gap) or each.role in ("wildcard", "items") for each in record.layout)
    return not (record.open or any(loose))
