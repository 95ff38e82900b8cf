"""Reads the text of an expression."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import cast

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken

from registry.descriptions.expressions.nodes import (
    Constant,
    Earlier,
    Node,
    Reference,
    Root,
    apply,
    rewritten,
)
from registry.descriptions.expressions.operators import FUNCTIONS, is_number
from registry.descriptions.problems import SpecificationError, did_you_mean
from registry.descriptions.values import searching

MAX_LENGTH = 10_000
MAX_DEPTH = 60

GRAMMAR = r"""
?start: implies
?implies: either | either "implies" implies -> implies | either "xor" either -> differ
?either: both (("or" | "OR" | "||") both)*
?both: negation (("and" | "AND" | "&&") negation)*
?negation: comparison | ("not" | "NOT" | "!") negation -> negation
!?comparison: sum (("="|"=="|"==="|"<>"|"!="|"!=="|"<"|"<="|">"|">="|"≤"|"≥"|"≠"|"in") sum)?
!?sum: product | sum ("+" | MINUS) product
!?product: signed | product ("*" | "/" | "div" | "mod" | "%") signed
?signed: postfix | MINUS signed -> negative
?postfix: atom
    | postfix "." NAME -> member
    | postfix "[" implies "]" -> index
    | postfix "@pre" -> earlier
    | postfix ("->" | ".") NAME "(" _items? ")" -> method
?atom: NUMBER -> number
    | TEXT -> text
    | NAME -> name
    | LITERAL -> literal
    | _COLLECTION _items? "}" -> items
    | NAME "(" _items? ")" -> function
    | "[" _items? "]" -> items
    | "if" implies "then" implies "else" implies "endif" -> choice
    | "(" implies ")"
_items: implies ("," implies)*
// Editors turn a spaced hyphen into a dash. Without spaces, a dash marks a range.
MINUS: "-" | "\u2212" | /(?<=\s)\u2013(?=\s)/
NAME: /[^\W\d]\w*/
LITERAL.2: /(\w{1,200}::){1,9}\w+|#\w+/
_COLLECTION.2: /(Set|OrderedSet|Bag|Sequence) ?\{/
NUMBER: /[0-9]{1,60}(\.[0-9]{1,60})?/
TEXT: /'(\\.|''|[^'\\])*'/s | /"(\\.|[^"\\])*"/s
    | /\u2018[^\u2019]*\u2019|\u201c[^\u201d]*\u201d/
%ignore /\s+/
"""
SPELLINGS = {
    "==": "=",
    "===": "=",
    "!=": "<>",
    "!==": "<>",
    "≠": "<>",
    "≤": "<=",
    "≥": ">=",
    "%": "mod",
    "\N{MINUS SIGN}": "-",
    "\N{EN DASH}": "-",
}
RULES = {
    "either": "or",
    "both": "and",
    "negation": "not",
    "differ": "<>",
    "choice": "if",
    "items": "list",
}
WORDS = {"true": True, "false": False, "null": None}
ARITIES = {"size": 1, "sum": 1, "abs": 1, "matches": 2, "unreadable": 1}
# OCL's operations that other operators can say, by name and number of operands.
SHORTHANDS: dict[tuple[str, int], Callable[..., Node]] = {
    ("isEmpty", 1): lambda items: apply("=", apply("size", items), Constant(0)),
    ("notEmpty", 1): lambda items: apply(">", apply("size", items), Constant(0)),
    ("length", 1): lambda text: apply("size", text),
    ("first", 1): lambda items: selected(items, Constant(0)),
    ("oclIsUndefined", 1): lambda value: apply("=", value, Constant(None)),
    ("includes", 2): lambda items, item: apply("in", item, items),
    ("excludes", 2): lambda items, item: apply("not", apply("in", item, items)),
    ("append", 2): lambda items, item: apply("+", items, apply("list", item)),
    ("concat", 2): lambda text, more: apply("+", text, more),
    ("equals", 2): lambda one, other: apply("=", one, other),
    ("div", 2): lambda one, other: apply("div", one, other),
    ("mod", 2): lambda one, other: apply("mod", one, other),
}
ESCAPE = r"\\(x[0-9a-f]{2}|u(?!d[89a-f])[0-9a-f]{4}|.)"
ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", "'": "'", '"': '"'}


class ExpressionError(Exception):
    pass


@dataclass(frozen=True)
class Names:
    """What a bare name may mean, before it means an input field."""

    variables: Collection[str] = ()
    clocks: Collection[str] = ()
    keeps_pre: bool = False  # whether `x@pre` stays apart from `x`


def parse(text: str, names: Names) -> Node:
    if len(text) > MAX_LENGTH:
        raise ExpressionError(f"an expression may be at most {MAX_LENGTH:,} characters long.")
    try:
        return _build(_parser().parse(text), names, 0)
    except UnexpectedInput as error:
        if isinstance(error, UnexpectedToken) and error.token.type == "$END":
            raise ExpressionError(f"'{text}' ends too soon.") from error
        rest = text[error.pos_in_stream :][:20]
        raise ExpressionError(f"cannot read '{text}' from '{rest}' on.") from error


@cache
def _parser() -> Lark:
    return Lark(GRAMMAR, parser="lalr")


def _build(tree: Tree[Token], names: Names, depth: int) -> Node:
    if depth > MAX_DEPTH:
        raise ExpressionError(f"an expression may be nested at most {MAX_DEPTH} deep.")
    word = next((str(each) for each in tree.children if isinstance(each, Token)), "")
    if tree.data == "member" and _is_self(tree.children[0], names):
        return _attribute(word, names)
    parts = [_build(each, names, depth + 1) for each in tree.children if isinstance(each, Tree)]
    match str(tree.data):
        case "number":
            return Constant(Decimal(word) if "." in word else int(word))
        case "text":
            return Constant(_unquoted(word))
        case "name":
            return _named(word, names)
        case "literal":
            return Constant(word.rpartition(":")[2].removeprefix("#"))
        case "member":
            return selected(parts[0], Constant(word))
        case "index":
            return selected(*parts)
        case "function" | "method":
            return _function(word, parts)
        case "negative":
            if isinstance(parts[0], Constant) and is_number(value := parts[0].value):
                return Constant(value.copy_negate() if isinstance(value, Decimal) else -value)
            return apply("-", Constant(0), parts[0])
        case "comparison" | "sum" | "product":
            return apply(SPELLINGS.get(word, word), *parts)
        case "earlier":
            return rewritten(parts[0], as_earlier) if names.keeps_pre else parts[0]
        case rule:
            return apply(RULES.get(rule, rule), *parts)


def _unquoted(word: str) -> str:
    """An unknown escape keeps its backslash, so that patterns read as they are written."""
    pattern = ESCAPE + ("|''" if word[0] == "'" else "")
    return re.sub(pattern, lambda m: _unescaped(m[1]) if m[1] else "'", word[1:-1])


def _unescaped(code: str) -> str:
    if len(code) > 1 and not (character := chr(int(code[1:], 16))).isprintable():
        return character
    return ESCAPES.get(code, f"\\{code}")


def _is_self(tree: Tree[Token] | Token, names: Names) -> bool:
    is_name = isinstance(tree, Tree) and tree.data == "name"
    return (
        is_name and cast(Tree[Token], tree).children == ["self"] and "self" not in names.variables
    )


def _attribute(word: str, names: Names) -> Node:
    if word not in names.variables and word not in names.clocks:
        raise ExpressionError(
            f"there is no variable '{word}'.{did_you_mean(word, names.variables)}"
        )
    return _named(word, names)


def as_earlier(name: Reference) -> Reference:
    return Earlier(name.root, name.path) if name.root == "variables" else name


def _named(word: str, names: Names) -> Node:
    if word in WORDS:
        return Constant(WORDS[word])
    if word in names.variables:
        return Reference("variables", (word,))
    if word in names.clocks:
        return Reference("clocks", (word,))
    if word in ("input", "result", "params", "status"):
        return Reference(cast(Root, word))
    return Reference("input", (word,))


def selected(base: Node, key: Node) -> Node:
    if isinstance(base, Reference) and isinstance(key, Constant) and type(key.value) in (str, int):
        return type(base)(base.root, (*base.path, key.value))
    return apply("index", base, key)


def _function(name: str, arguments: list[Node]) -> Node:
    if shorthand := SHORTHANDS.get((name, len(arguments))):
        return shorthand(*arguments)
    if name not in FUNCTIONS:
        raise ExpressionError(f"there is no function '{name}'.{did_you_mean(name, FUNCTIONS)}")
    if not arguments or len(arguments) != ARITIES.get(name, len(arguments)):
        raise ExpressionError(f"{name} takes {ARITIES.get(name, 'one or more')} argument(s).")
    if name == "matches" and isinstance(arguments[1], Constant):
        try:
            re.compile(arguments[1].value)
            searching.parsed(arguments[1].value)
        except SpecificationError as error:
            raise ExpressionError(str(error)) from error
        except (re.error, TypeError, OverflowError, RecursionError) as error:
            raise ExpressionError(f"{arguments[1]} is not a pattern: {error}.") from error
    return apply(name, *arguments)
