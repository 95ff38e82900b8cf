"""Turns expressions and copies into terms, given what the variables hold."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace

from certification.engine.processes.analysis import contents
from certification.engine.processes.analysis.contents import Content
from certification.engine.processes.analysis.terms import (
    IMPLICIT,
    TRUE,
    Term,
    both,
    constant,
    either,
    guess,
    unknown,
)
from certification.engine.processes.running.evaluating import manifestation
from certification.engine.processes.running.trees import Step, Steps, step_of
from registry.descriptions.formats.bpel.data import Copy, Expression, Link, Literal, Location
from registry.descriptions.formats.bpel.names import FUNCTIONS
from registry.descriptions.formats.bpel.xpath import COMPARISONS, Syntax

DEEPEST = 600
ARITIES = {
    **dict.fromkeys(("not", "boolean", "number", "string", "count", "string-length"), (1,)),
    **dict.fromkeys(("floor", "ceiling", "round"), (1,)),
    **dict.fromkeys(("contains", "starts-with", "substring-before", "substring-after"), (2,)),
    "substring": (2, 3),
    "concat": range(2, 100),
}
# For most values that make a difference, these give their first argument back.
NEARLY_IDENTITIES = ("normalize-space", "translate", "sum")


class Lens(ABC):
    """What is known of the variables at one moment."""

    @abstractmethod
    def content(self, location: Location) -> Content: ...

    def status(self, link: Link) -> Term:
        return unknown("boolean", f"${link.name}")

    def known(self, expression: Expression, tree: Syntax) -> Term | None:
        """The value of a piece of an expression, if it depends on no message."""
        return None

    def found(self, expression: Expression, tree: Syntax, within: Location) -> Steps | None:
        """Where the first node lies that a path selects just now."""
        return None


def condition(lens: Lens, expression: Expression) -> Term:
    term = value(lens, expression)
    return term if term.kind == "boolean" else Term("boolean", "boolean", term, value=IMPLICIT)


def value(lens: Lens, expression: Expression) -> Term:
    term = unknown() if expression.error else _Tracer(lens, expression).term(expression.tree)
    return term if term.depth < DEEPEST else unknown(term.kind, expression.text)


def selected(lens: Lens, source: Location | Expression) -> Content:
    """What a copy takes from its source."""
    if isinstance(source, Expression):
        tracer, tree = _Tracer(lens, source), source.tree
        return tracer.nodes(tree) if tree.op == "path" else _as_content(value(lens, source))
    content = lens.content(source)
    if not (query := source.query):
        return content
    tracer = _Tracer(lens, query, content, source)
    is_path = query.tree.op == "path"
    return tracer.nodes(query.tree) if is_path else _as_content(tracer.term(query.tree))


def copied(lens: Lens, copy: Copy, target: Location, written_at: Steps | None = None) -> Content:
    """The target's part after a copy. `written_at` helps where its query is not a plain path."""
    source, old = copy.source, lens.content(target)
    if isinstance(source, Literal):
        given = source.value
        new = contents.text(constant(given)) if isinstance(given, str) else contents.fixed(given)
    elif isinstance(source, Location | Expression):
        new = selected(lens, source)
    else:
        new = contents.untraced()
    where = _Tracer(lens, target.query, old, target).plain() if target.query else ()
    result = contents.written(old, (written_at or ()) if where is None else where, new)
    if where is None or copy.keeps_name:
        result = contents.guessed(result)
    if copy.ignores_missing:
        # A missing target is passed over too, unless it is made on the way.
        has_target = TRUE if where == () else either(_exists(old.at(where or ())), guess(TRUE))
        return contents.merged(both(_exists(new.at()), has_target), result, old)
    return result


def _exists(nodes: Term) -> Term:
    is_sure = nodes.op == "node" or (nodes.op == "input" and nodes.value.is_certain)
    return TRUE if is_sure else Term("boolean", "boolean", nodes, value=IMPLICIT)


def _as_content(term: Term) -> Content:
    return contents.untraced(str(term)) if term.kind == "nodes" else contents.text(term)


@dataclass
class _Tracer:
    """A query has a `context`, which at first is the whole of its `part`."""

    lens: Lens
    expression: Expression
    context: Content | None = None
    part: Location | None = None

    def term(self, tree: Syntax) -> Term:
        if tree.op == "literal":
            return constant(tree.value)
        if known := self.lens.known(self.expression, tree):
            return known
        if tree.op in ("reference", "path"):
            return self._reference(tree) if tree.op == "reference" else self.nodes(tree).at()
        args = [self.term(each) for each in tree.args]
        if tree.op == "call":
            return _called(tree.value, args)
        if tree.op in ("and", "or", "flag", *COMPARISONS):
            return Term(tree.op, "boolean", *args)
        if tree.op in ("+", "-", "*", "div", "mod", "negative"):
            return Term(tree.op, "number", *args)
        return unknown("nodes", f"{tree.value}()" if tree.op == "vendor" else tree.op, *args)

    def nodes(self, tree: Syntax) -> Content:
        head, *steps = tree.args
        part = head.value if isinstance(head.value, Location) else self.part
        content = self._head(head)
        for step in steps:
            content = content and self._follow(content, step)
        if content:
            return content
        where = self.lens.found(self.expression, tree, part) if part else None
        if part is None or where is None:
            return contents.untraced(self.expression.text)
        return contents.guessed(self.lens.content(part).below(where))

    def plain(self) -> Steps | None:
        """The whole expression as steps from the part, if it is that simple."""
        tree = self.expression.tree
        head, *steps = tree.args if tree.op == "path" else [tree]
        if head.op != "context":
            return None
        found = [self._step(each) for each in steps if each.value[1] != "." or each.args]
        return tuple(each for each in found if each) if all(found) else None

    def _reference(self, tree: Syntax) -> Term:
        if isinstance(place := tree.value, Link):
            return self.lens.status(place)
        term, view = selected(self.lens, place).at(), manifestation(place.kind)
        if place.query or view == "nodes":
            return term
        return Term(view, "boolean" if view == "flag" else view, term, value=IMPLICIT)

    def _head(self, head: Syntax) -> Content | None:
        if isinstance(head.value, Location):
            return selected(self.lens, head.value)
        if head.op == "path":
            return self.nodes(head)
        return self.context if head.op == "context" else None

    def _step(self, step: Syntax) -> Step | None:
        named = step_of(step, self.expression.namespaces)
        if named is None or not step.args:
            return named
        index = self.term(step.args[0]) if len(step.args) == 1 else None
        if index and index.op == "constant" and index.kind == "number":
            is_whole = index.value >= 1 and index.value.is_integer()
            return Step(named.tag, int(index.value)) if is_whole else None
        return None

    def _follow(self, content: Content, step: Syntax) -> Content | None:
        if not step.args and step.value in (("/", "."), ("/", "text()")):
            return content if step.value[1] == "." else contents.guessed(content)
        if plain := self._step(step):
            return content.below((plain,))
        if (named := step_of(step, self.expression.namespaces)) is None:
            return None
        first = content.below((Step(named.tag, 1),))
        tests = [replace(self, context=first).term(each) for each in step.args]
        for test in (each for each in tests if each.kind != "number"):
            first = contents.merged(Term("boolean", "boolean", test), first, contents.nothing())
        return contents.guessed(first)


def _called(name: str, args: list[Term]) -> Term:
    kind = FUNCTIONS[name]
    if name in ("true", "false"):
        return constant(name == "true")
    if len(args) in ARITIES.get(name, ()):
        return Term(name, kind, *args)
    if name in NEARLY_IDENTITIES and args:
        return Term("guess", kind, Term(kind, kind, args[0], value=IMPLICIT), *args[1:], value=name)
    return unknown(kind, name if args else f"{name}()", *args)
