"""Reads the text of an expression."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import cast

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken

from registry.descriptions.expressions.nodes import Apply, Constant, Node, Reference, Root, apply
from registry.descriptions.expressions.operators import FUNCTIONS, is_number
from registry.descriptions.problems import did_you_mean

MAX_LENGTH = 10_000
MAX_DEPTH = 60

GRAMMAR = r"""
?start: implies
?implies: either | either "implies" implies -> implies
?either: both (("or" | "||") both)*
?both: negation (("and" | "&&") negation)*
?negation: comparison | ("not" | "!") negation -> negation
!?comparison: sum (("=" | "==" | "<>" | "!=" | "<" | "<=" | ">" | ">=" | "in") sum)?
!?sum: product | sum ("+" | "-") product
!?product: signed | product ("*" | "/" | "div" | "mod") signed
?signed: postfix | "-" signed -> negative
?postfix: atom
    | postfix "." NAME -> member
    | postfix "[" implies "]" -> index
    | postfix "@pre"
    | postfix ("->" | ".") NAME "(" _items? ")" -> method
?atom: NUMBER -> number
    | TEXT -> text
    | NAME -> name
    | NAME "(" _items? ")" -> function
    | "[" _items? "]" -> items
    | "if" implies "then" implies "else" implies "endif" -> choice
    | "(" implies ")"
_items: implies ("," implies)*
NAME: /[^\W\d]\w*/
NUMBER: /[0-9]{1,60}(\.[0-9]{1,60})?/
TEXT: /'(\\.|''|[^'\\])*'/s | /"(\\.|[^"\\])*"/s
%ignore /\s+/
"""
SPELLINGS = {"==": "=", "!=": "<>"}
RULES = {"either": "or", "both": "and", "negation": "not", "choice": "if", "items": "list"}
WORDS = {"true": True, "false": False, "null": None}
ARITIES = {"size": 1, "sum": 1, "abs": 1, "matches": 2}
ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", "'": "'", '"': '"'}


class ExpressionError(Exception):
    pass


@dataclass(frozen=True)
class Names:
    """What a bare name may mean, before it means an input field."""

    variables: Collection[str] = ()
    clocks: Collection[str] = ()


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
    parts = [_build(each, names, depth + 1) for each in tree.children if isinstance(each, Tree)]
    match str(tree.data):
        case "number":
            return Constant(Decimal(word) if "." in word else int(word))
        case "text":
            return Constant(_unquoted(word))
        case "name":
            return _named(word, names)
        case "member":
            return _selected(parts[0], Constant(word))
        case "index":
            return _selected(*parts)
        case "function" | "method":
            return _function(word, parts)
        case "negative":
            if isinstance(parts[0], Constant) and is_number(value := parts[0].value):
                return Constant(value.copy_negate() if isinstance(value, Decimal) else -value)
            return apply("-", Constant(0), parts[0])
        case "comparison" | "sum" | "product":
            return apply(SPELLINGS.get(word, word), *parts)
        case "postfix":
            return parts[0]
        case rule:
            return apply(RULES.get(rule, rule), *parts)


def _unquoted(word: str) -> str:
    """An unknown escape keeps its backslash, so that patterns read as they are written."""
    pattern = r"\\(.)|''" if word[0] == "'" else r"\\(.)"
    return re.sub(pattern, lambda m: ESCAPES.get(m[1], m[0]) if m[1] else "'", word[1:-1])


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


def _selected(base: Node, key: Node) -> Node:
    if isinstance(base, Reference) and isinstance(key, Constant) and type(key.value) in (str, int):
        return Reference(base.root, (*base.path, key.value))
    return apply("index", base, key)


def _function(name: str, arguments: list[Node]) -> Apply:
    if name not in FUNCTIONS:
        raise ExpressionError(f"there is no function '{name}'.{did_you_mean(name, FUNCTIONS)}")
    if not arguments or len(arguments) != ARITIES.get(name, len(arguments)):
        raise ExpressionError(f"{name} takes {ARITIES.get(name, 'one or more')} argument(s).")
    if name == "matches" and isinstance(arguments[1], Constant):
        try:
            re.compile(arguments[1].value)
        except (re.error, TypeError, OverflowError) as error:
            raise ExpressionError(f"{arguments[1]} is not a pattern: {error}.") from error
    return apply(name, *arguments)
