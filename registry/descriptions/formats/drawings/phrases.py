"""Reads the texts of a drawing as conditions and effects.

In a postcondition `x` is the value after the call and `x@pre` the one before, as in OCL. A protocol
knows only the one before, so `x = ...` becomes a new value, which is put in wherever `x` stands.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice

from registry.descriptions.expressions.nodes import (
    TRUE,
    Apply,
    Constant,
    Earlier,
    Node,
    Reference,
    all_of,
    apply,
    clauses,
    conjuncts,
    rewritten,
    unreadable,
)
from registry.descriptions.expressions.parser import (
    MAX_DEPTH,
    ExpressionError,
    Names,
    parse,
    selected,
)
from registry.descriptions.formats.drawings.labels import folded, split_outside
from registry.descriptions.problems import Place, Problem
from registry.descriptions.wording import clipped

MAX_TERMS = 2_000
ASSIGNMENT = re.compile(
    r"(?:(?:var|let) )?(?:self\.|this\.)?([^\W\d]\w*+)\s*+(?:(\+\+|--)|([-+*:]?)=(?!=)(.+))",
    re.DOTALL,
)
EARLIER = re.compile(r"(?<![\w.])(?:self\.)?([^\W\d]\w*+)@pre")
REFUSAL = re.compile(r"(?:fault|throws?|raises?)[ :]+([\w.-]+)", re.IGNORECASE)
HEADING = re.compile(r"\A(?:context\b.*?\b)?(?:pre|post|inv)(?: \w+)?\s*:(?![:=])", re.DOTALL)
ADVICE = "Correct it, or give its meaning under 'phrases' in audition.yaml."

Changes = dict[str, Node]


@dataclass
class Effect:
    """Bare variables in it mean the values as they are when it begins."""

    changes: Changes = field(default_factory=dict)
    checks: list[Node] = field(default_factory=list)
    fault: str | None = None


def statements(text: str) -> list[str]:
    text = text.strip()
    return split_outside(text[1:-1] if text[:1] + text[-1:] == "{}" else text, ";\n\r")


def variables_in(effects: Iterable[str], posts: Iterable[str]) -> list[str]:
    """A name is a variable if an effect assigns it or a postcondition recalls it."""
    assignments = (ASSIGNMENT.fullmatch(each) for text in effects for each in statements(text))
    names = [m[1] for m in assignments if m] + [n for text in posts for n in EARLIER.findall(text)]
    return [name for name in names if name not in ("result", "input", "params")]


def present(node: Node) -> set[str]:
    """The variables that stand without `@pre`."""
    bare = (each for each in node.references if not isinstance(each, Earlier))
    return {str(each.path[0]) for each in bare if each.root == "variables"}


class Phrasebook:
    """`meanings` replace texts before they are read. Whatever is still unread goes to `gaps`."""

    def __init__(self, names: Names, meanings: dict[str, str]) -> None:
        self.names = names
        self.meanings = {spaced(text): meaning for text, meaning in meanings.items()}
        self.gaps: dict[Problem, None] = {}
        self.unread: dict[str, Place] = {}
        self.origins: dict[Node, tuple[Place, str]] = {}

    def doubt(self, place: Place, message: str) -> Node:
        self.gaps[problem := Problem(place, message)] = None
        return unreadable(problem)

    def give_up(self, place: Place, text: str, why: str) -> Node:
        self.unread.setdefault(spaced(text), place)
        return self.doubt(place, f"cannot use '{clipped(spaced(text), 80)}': {why} {ADVICE}")

    def meaning(self, text: str) -> str:
        return self.meanings.get(spaced(text), text).strip()

    def condition(self, place: Place, text: str) -> Node:
        lines = (each for each in self.meaning(text).split("\n") if each.strip()[:2] != "--")
        meant = HEADING.sub("", "\n".join(lines).strip()).strip().removesuffix(";")
        if meant.startswith("[") and meant.endswith("]") and meant.count("[") == 1:
            meant = meant[1:-1]
        try:
            return TRUE if meant in ("", "true") else self._parsed(place, meant, text)
        except ExpressionError as error:
            return self.give_up(place, text, _cause(error))

    def effect(self, place: Place, text: str, quietly: bool = False) -> Effect:
        """With `quietly`, a statement that means nothing here is passed over."""
        effect = Effect()
        for written in statements(self.meaning(text)):
            for statement in statements(self.meaning(written)):
                try:
                    self._add(effect, place, statement, written)
                except ExpressionError as error:
                    if not quietly:
                        effect.checks.append(self.give_up(place, written, _cause(error)))
        return effect

    def add_posts(self, effect: Effect, place: Place, posts: Iterable[str]) -> None:
        parts = [(text, each) for text in posts for each in conjuncts(self.condition(place, text))]
        defined: Changes = {}
        others = []
        for text, part in parts:
            if (found := _definition(part)) and found[0] not in defined.keys() | effect.changes:
                defined[found[0]] = found[1]
            else:
                others.append((text, part))
        resolved = self._resolved(place, defined)
        for text, part in others:
            effect.checks.append(self._check(place, text, part, resolved, effect.changes))
        effect.changes |= resolved

    def after(self, place: Place, node: Node, changes: Changes) -> Node:
        """The expression as it reads once these changes are made, in terms of what was before."""
        if present(node).isdisjoint(changes):
            return node

        def change(name: Reference) -> Node:
            if present(name).isdisjoint(changes):
                return name
            value = changes[str(name.path[0])]
            for key in name.path[1:]:
                value = selected(value, Constant(key))
            return value

        if next(islice((result := rewritten(node, change)).walk(), MAX_TERMS, None), None) or (
            _depth(result) > MAX_DEPTH
        ):
            return self.doubt(place, "these effects build too long an expression. Simplify them.")
        return result

    def _resolved(self, place: Place, defined: Changes) -> Changes:
        """New values may build on each other, in any order. In a circle, names are old values."""
        resolved: Changes = {}
        while waiting := [name for name in defined if name not in resolved]:
            ready = [n for n in waiting if (present(defined[n]) - {n}).isdisjoint(waiting)]
            resolved |= {n: self.after(place, defined[n], resolved) for n in ready or waiting}
        return {name: resolved[name] for name in defined}

    def _check(self, place: Place, text: str, part: Node, new: Changes, others: Changes) -> Node:
        bare = present(part)
        recalled = {str(each.path[0]) for each in part.references if isinstance(each, Earlier)}
        unseen = (each for each in clauses(part) if each.roots.isdisjoint(("result", "status")))
        changed = {name for each in unseen for name in present(each)}
        for name in sorted(bare - new.keys()):
            if name in changed or (name in recalled and name not in others):
                why = f"it does not say what '{name}' becomes, as '{name} = ...' would."
                return self.give_up(place, text, why)
        check = self.after(place, part, new)
        if bare.isdisjoint(others):
            return check
        # Beside an effect, people mean the old value as often as the new one.
        return apply("or", self.after(place, part, others | new), check)

    def _add(self, effect: Effect, place: Place, statement: str, written: str) -> None:
        assignment = ASSIGNMENT.fullmatch(statement)
        if refusal := REFUSAL.fullmatch(statement):
            effect.fault = refusal[1]
        elif assignment and assignment[1] in self.names.variables:
            name, step, sign, value = assignment.groups()
            if step or sign in ("+", "-", "*"):
                value = f"{name} {(step or sign)[0]} ({value or 1})"
            node = self._parsed(place, value, written)
            effect.changes[name] = self.after(place, node, effect.changes)
        elif re.search(r"\bresult\b", statement) and re.search("[=<>]", statement):
            self.add_posts(effect, place, [statement])
        elif folded(statement) not in ("noop", "none", "skip", "-"):
            raise ExpressionError("it is neither an assignment nor a fault.")

    def _parsed(self, place: Place, meant: str, text: str) -> Node:
        node = parse(meant, self.names)
        self.origins |= dict.fromkeys(node.references, (place, text))
        return all_of(node) if conjuncts(node)[1:] else node


def spaced(text: str) -> str:
    return " ".join(text.split())


def _cause(error: ExpressionError) -> str:
    return "it is no expression." if str(error).startswith(("'", "cannot read")) else str(error)


def _depth(node: Node) -> int:
    return 1 + max(map(_depth, node.operands), default=0) if isinstance(node, Apply) else 0


def _definition(part: Node) -> tuple[str, Node] | None:
    """`x = value`, `value = x`, and for a flag `x` or `not x`. `result.y = x` is a check."""
    match part:
        case Reference() if _is_variable(part):
            return str(part.path[0]), Constant(True)
        case Apply(name="not", operands=[Reference() as name]) if _is_variable(name):
            return str(name.path[0]), Constant(False)
        case Apply(name="=", operands=[Reference() as name, value]) if _is_variable(name):
            return str(name.path[0]), value
        case Apply(name="=", operands=[value, Reference() as name]) if _is_variable(name):
            return (str(name.path[0]), value) if "result" not in value.roots else None
    return None


def _is_variable(name: Reference) -> bool:
    return len(name.path) == 1 and bool(present(name))
