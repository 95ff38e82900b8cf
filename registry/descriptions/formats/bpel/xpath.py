"""The syntax of XPath 1.0 as a tree. libxml2 evaluates it; the tree is for analysis."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

NAME = r"[^\W\d][\w.\-]*"
TOKEN = re.compile(
    rf"""\s*("[^"]*"|'[^']*'|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|\$?{NAME}(?::(?:{NAME}|\*))?"""
    r"|//|::|\.\.|!=|<=|>=|[-+*/=<>|@.,()\[\]])"
)
LEVELS = (("or",), ("and",), ("=", "!="), ("<", "<=", ">", ">="), ("+", "-"), ("*", "div", "mod"))
COMPARISONS = (*LEVELS[2], *LEVELS[3])
VALUE_COMPARISONS = dict(zip(("eq", "ne", "lt", "le", "gt", "ge"), COMPARISONS, strict=True))
NODE_TYPES = ("text", "node", "comment", "processing-instruction")
DEEPEST = 120


class XPathError(Exception):
    pass


@dataclass(frozen=True, eq=False)
class Syntax:
    """`op` is an operator, or one of these.

    `literal`, `variable` and `call` keep their value or name in `value`. A `path` has a head and
    then `step`s, whose `value` is a separator and a node test, and whose `args` are predicates.
    A head may be `root` or `context`.
    """

    op: str
    args: tuple["Syntax", ...] = ()
    value: Any = None

    def walk(self) -> Iterator["Syntax"]:
        yield self
        for each in self.args:
            yield from each.walk()

    @cached_property
    def depth(self) -> int:
        return 1 + max((each.depth for each in self.args), default=0)


def parse(text: str) -> Syntax:
    reader = _Reader(_tokens(text.strip()))
    try:
        tree = reader.binary()
        is_too_deep = tree.depth > DEEPEST
    except RecursionError:
        is_too_deep = True
    if is_too_deep:
        raise XPathError("it is nested too deeply")
    if reader.next:
        raise XPathError(f"'{reader.next}' is not expected there")
    return tree


def _tokens(text: str) -> list[str]:
    found, position = [], 0
    while position < len(text):
        if not (match := TOKEN.match(text, position)):
            raise XPathError(f"'{text[position:].strip()[0]}' is not expected there")
        found.append(match[1])
        position = match.end()
    return found


class _Reader:
    def __init__(self, tokens: list[str]) -> None:
        self._left = ["", "", *reversed(tokens)]

    @property
    def next(self) -> str:
        return self._left[-1]

    def binary(self, level: int = 0) -> Syntax:
        if level == len(LEVELS):
            return self._unary()
        tree = self.binary(level + 1)
        while (operator := VALUE_COMPARISONS.get(self.next, self.next)) in LEVELS[level]:
            self._take()
            tree = Syntax(operator, (tree, self.binary(level + 1)))
        return tree

    def _take(self, wanted: str = "") -> str:
        if not self.next or (wanted and self.next != wanted):
            raise XPathError(f"'{wanted}' is missing" if wanted else "it is empty, or ends early")
        return self._left.pop()

    def _unary(self) -> Syntax:
        if self.next == "-":
            self._take()
            return Syntax("negative", (self._unary(),))
        tree = self._path()
        while self.next == "|":
            tree = Syntax(self._take(), (tree, self._path()))
        return tree

    def _path(self) -> Syntax:
        steps = []
        if self.next in ("/", "//"):
            head = Syntax("root")
        elif head_or_none := self._primary():
            head = head_or_none
            if predicates := self._predicates():
                steps.append(Syntax("step", predicates, ("", "")))
        else:
            head = Syntax("context")
            steps.append(self._step("/"))
        while self.next in ("/", "//"):
            separator = self._take()
            if head.op == "root" and not steps and not re.match(r"[\w@.*]", self.next):
                break
            steps.append(self._step(separator))
        return Syntax("path", (head, *steps)) if steps else head

    def _primary(self) -> Syntax | None:
        token = self.next
        if token.startswith(("'", '"')):
            return Syntax("literal", value=self._take()[1:-1])
        if re.match(r"\.?\d", token):
            return Syntax("literal", value=float(self._take()))
        if token.startswith("$"):
            return Syntax("variable", value=self._take()[1:])
        if token == "(":
            self._take()
            inner = self.binary()
            self._take(")")
            return inner
        if self._left[-2] == "(" and re.match(NAME, token) and token not in NODE_TYPES:
            return self._call()
        return None

    def _call(self) -> Syntax:
        name, _ = self._take(), self._take("(")
        arguments: list[Syntax] = []
        while self.next != ")":
            if arguments:
                self._take("," if self.next else ")")
            arguments.append(self.binary())
        self._take()
        return Syntax("call", tuple(arguments), name)

    def _step(self, separator: str) -> Syntax:
        test = self._take()
        if test == "@":
            test += self._take()
        elif self.next == "::":
            axis = test + self._take()
            test = {"child::": "", "attribute::": "@"}.get(axis, axis) + self._take()
        if not re.fullmatch(rf"\.\.?|(@|{NAME}::)?(\*|{NAME}(:({NAME}|\*))?)", test):
            raise XPathError(f"'{test}' is not expected there")
        if self.next == "(":
            test += self._take() + ("" if self.next == ")" else self._take()) + self._take(")")
        return Syntax("step", self._predicates(), (separator, test))

    def _predicates(self) -> tuple[Syntax, ...]:
        found = []
        while self.next == "[":
            self._take()
            found.append(self.binary())
            self._take("]")
        return tuple(found)
