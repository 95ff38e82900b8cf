"""A transition as the parts of a drawing's label."""

from dataclasses import dataclass
from decimal import Decimal

from registry.descriptions.exports.documents import dump
from registry.descriptions.exports.native import transition_keys
from registry.descriptions.expressions.nodes import Node, Reference, all_of, conjuncts, rewritten
from registry.descriptions.expressions.parser import as_earlier
from registry.descriptions.model.protocol import Transition


class _Attribute(Reference):
    def __str__(self) -> str:
        return f"self.{super().__str__()}"


@dataclass
class Lettering:
    """`tags` hold what UML has no place for."""

    event: str
    guard: str
    post: str
    changes: dict[str, str]
    tags: str

    def __str__(self) -> str:
        effect = "; ".join(f"{name} := {value}" for name, value in self.changes.items())
        outcome = " ".join(filter(None, (self.post and f"[{self.post}]", effect)))
        parts = (
            self.event,
            self.guard and f"[{self.guard}]",
            outcome and f"/ {outcome}",
            self.tags,
        )
        return " ".join(filter(None, parts))


def lettering(transition: Transition, with_self: bool = False) -> Lettering:
    tags = transition_keys(transition)
    for key in ("from", "to", "after", "pre", "post"):
        tags.pop(key, None)
    event = f"after({Decimal(repr(transition.after or 0)).normalize():f} s)"
    if transition.call:
        event = tags.pop("call") if transition.call.isidentifier() else ""
    changes = {}
    if all(name.isidentifier() for name in transition.set):
        tags.pop("set", None)
        changes = {name: str(rewritten(each, as_earlier)) for name, each in transition.set.items()}
    guard = rewritten(transition.pre, _with_self) if with_self else transition.pre
    post = rewritten(transition.post, as_earlier)
    return Lettering(event, _text(guard), _text(post), changes, dump(tags, True) if tags else "")


def _with_self(name: Reference) -> Reference:
    return _Attribute(name.root, name.path) if name.root == "variables" else name


def _text(condition: Node) -> str:
    text = str(all_of(*conjuncts(condition)))
    return "" if text == "true" else text
