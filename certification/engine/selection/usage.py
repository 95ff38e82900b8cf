"""A usage pattern: a regular expression over operations, and the sequences that it allows."""

import re
from collections.abc import Iterable
from heapq import nsmallest
from typing import Any, TypeAlias

from registry.descriptions.model.interface import Interface
from registry.descriptions.problems import Place, SpecificationError, did_you_mean
from registry.descriptions.values.searching import PARSER

Sentence: TypeAlias = tuple[str, ...]

PLACE = Place("usage pattern")
TOKEN = re.compile(r"'([^']+)'|([^\W\d][\w.\-]*)|(\{[\d,]{1,7}\}|[()|*+?])|[\s,;]+|(.)", re.DOTALL)
FIRST_LETTER = 0xF0000  # each operation becomes one private character
MOST_CHARACTERS = 1_000
MOST_SENTENCES = 300
LONGEST_SENTENCE = 30
ROUNDS = 2  # enough for each operation of a loop to follow each other one


def sentences_of(pattern: str, interface: Interface) -> list[Sentence]:
    """The shortest first. A loop is taken up to twice, or as often as it must be."""
    if len(pattern) > MOST_CHARACTERS:
        raise SpecificationError.at(PLACE, f"it may have at most {MOST_CHARACTERS:,} characters.")
    names = list(interface.operations)
    try:
        texts = _sequence(PARSER.parse(_spelt(pattern, names, interface.name)))
    except (re.error, RecursionError) as error:
        cause = error.msg if isinstance(error, re.error) else "it is nested too deeply"
        raise SpecificationError.at(PLACE, f"this is no regular expression: {cause}.") from error
    if not any(texts):
        message = f"it allows no sequence of 1 to {LONGEST_SENTENCE} calls."
        raise SpecificationError.at(PLACE, message)
    return [tuple(names[ord(each) - FIRST_LETTER] for each in text) for text in texts if text]


def _spelt(pattern: str, names: list[str], title: str) -> str:
    parts: list[str] = []
    for quoted, word, sign, stray in TOKEN.findall(pattern):
        name = quoted or word
        if stray:
            message = f"'{stray}' has no meaning here. Use operations, ( ), |, *, +, ? and {{m,n}}."
            raise SpecificationError.at(PLACE, message)
        if name in names:
            parts.append(chr(FIRST_LETTER + names.index(name)))
        elif name and (any(parts) or name.casefold() != title.casefold()):  # as a constructor
            message = f"there is no operation '{name}'.{did_you_mean(name, names)}"
            raise SpecificationError.at(PLACE, message)
        elif sign == "?" and parts[-1:] == ["("]:
            raise SpecificationError.at(PLACE, "'?' must follow an operation or a group.")
        elif sign:
            parts.append(sign)
    return "".join(parts)


def _sequence(parts: Iterable[tuple[Any, Any]]) -> list[str]:
    texts = [""]
    for kind, content in parts:
        texts = _joined(texts, _part(str(kind), content))
    return texts


def _part(kind: str, content: Any) -> list[str]:
    if kind == "LITERAL":
        if content < FIRST_LETTER:
            raise re.error("a count must read like {2} or {1,3}")
        return [chr(content)]
    if kind == "IN":
        return _shortest(text for each in content for text in _sequence([each]))
    if kind == "BRANCH":
        return _shortest(text for each in content[1] for text in _sequence(each))
    if kind == "SUBPATTERN":
        return _sequence(content[-1])
    least, most, inner = content
    once, texts, found = _sequence(inner), [""], [""] * (least == 0)
    for rounds in range(1, min(most, max(least, ROUNDS), LONGEST_SENTENCE + 1) + 1):
        texts = _joined(texts, once)
        found += texts * (rounds >= least)
    return _shortest(found)


def _joined(heads: list[str], tails: list[str]) -> list[str]:
    """Both lists are shortest first, so far-down pairs can never be among the shortest."""
    return _shortest(
        head + tail
        for index, head in enumerate(heads)
        for tail in tails[: 4 * MOST_SENTENCES // (index + 1)]
    )


def _shortest(texts: Iterable[str]) -> list[str]:
    kept = {each for each in texts if len(each) <= LONGEST_SENTENCE}
    return nsmallest(MOST_SENTENCES, kept, key=lambda each: (len(each), each))
