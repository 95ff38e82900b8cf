"""Writes text for a regular expression by walking its parsed form.

Anchors and look-arounds are skipped, so the caller checks the result and tries again.
"""

import re
import string
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import lru_cache
from random import Random
from typing import Any

from registry.descriptions.values.searching import parsed

ENDLESS = 1 << 20
LETTERS = string.ascii_lowercase + "1234567890" + string.ascii_uppercase
MARKS = "-._" + string.punctuation
CATEGORIES = {"DIGIT": r"\d", "SPACE": r"\s", "WORD": r"\w"}


@dataclass(slots=True)
class Pen:
    """A `plain` pen takes the first of everything."""

    random: Random
    plain: bool
    groups: dict[int, str]


class Part(ABC):
    """Writes from `least` to `most` characters, as near to the wanted length as it can."""

    least = 0
    most = 0

    @abstractmethod
    def write(self, length: int, pen: Pen) -> str: ...


class Character(Part):
    least = most = 1

    def __init__(self, choices: str) -> None:
        self.choices = choices

    def write(self, length: int, pen: Pen) -> str:
        return self.choices[0] if pen.plain else pen.random.choice(self.choices)


class Series(Part):
    def __init__(self, parts: list[Part], group: int | None = None) -> None:
        self.parts, self.group = parts, group
        self.least = sum(part.least for part in parts)
        self.most = sum(part.most for part in parts)

    def write(self, length: int, pen: Pen) -> str:
        least, most, text = self.least, self.most, ""
        for part in self.parts:
            least, most, left = least - part.least, most - part.most, length - len(text)
            high = max(part.least, min(part.most, left - least))
            low = min(high, max(part.least, left - most))
            share = high if pen.plain or low == high else pen.random.randint(low, high)
            text += part.write(share, pen)
        if self.group:
            pen.groups[self.group] = text
        return text


class Branch(Part):
    def __init__(self, parts: list[Part]) -> None:
        self.parts = parts
        self.least = min(part.least for part in parts)
        self.most = max(part.most for part in parts)

    def write(self, length: int, pen: Pen) -> str:
        fitting = [part for part in self.parts if part.least <= length <= part.most] or self.parts
        return (fitting[0] if pen.plain else pen.random.choice(fitting)).write(length, pen)


class Repeat(Part):
    def __init__(self, fewest: int, limit: int, part: Part) -> None:
        self.fewest, self.limit, self.part = fewest, limit, part
        self.least = fewest * part.least
        self.most = min(limit * part.most, ENDLESS)

    def write(self, length: int, pen: Pen) -> str:
        high = max(self.fewest, min(self.limit, length // max(self.part.least, 1)))
        low = min(high, max(self.fewest, -(-length // max(self.part.most, 1))))
        count = low if pen.plain else pen.random.randint(low, high)
        count = min(count, ENDLESS)
        if not isinstance(self.part, Character):
            return Series([self.part] * count).write(length, pen)
        choices = self.part.choices
        return choices[0] * count if pen.plain else "".join(pen.random.choices(choices, k=count))


class Echo(Part):
    def __init__(self, group: int) -> None:
        self.group = group

    def write(self, length: int, pen: Pen) -> str:
        return pen.groups.get(self.group, "")


@lru_cache(maxsize=2_048)
def writer_of(pattern: re.Pattern[str]) -> Part:
    return _series(parsed(pattern.pattern, pattern.flags))


def _series(nodes: Any, group: int | None = None) -> Part:
    parts = [_part(code.name, argument) for code, argument in nodes]
    return parts[0] if len(parts) == 1 and not group else Series(parts, group)


def _part(code: str, argument: Any) -> Part:
    match code:
        case "LITERAL":
            return Character(chr(argument))
        case "NOT_LITERAL":
            return Character(LETTERS.replace(chr(argument), ""))
        case "ANY":
            return Character(LETTERS)
        case "IN":
            return Character(_members([(kind.name, each) for kind, each in argument]))
        case "BRANCH":
            return Branch([_series(each) for each in argument[1]])
        case "SUBPATTERN":
            return _series(argument[3], argument[0])
        case "ATOMIC_GROUP":
            return _series(argument)
        case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
            return Repeat(argument[0], argument[1], _series(argument[2]))
        case "GROUPREF":
            return Echo(argument)
    return Series([])


def _members(items: list[tuple[str, Any]]) -> str:
    """Those characters of a class on which every dialect agrees, the plainest first."""
    negated = items[0][0] == "NEGATE"
    spans = [each for kind, each in items if kind == "RANGE"]
    spans += [(each, each) for kind, each in items if kind == "LITERAL"]
    categories = [_category(each.name) for kind, each in items if kind == "CATEGORY"]

    def named(character: str) -> bool:
        return any(low <= ord(character) <= high for low, high in spans)

    def held(characters: str) -> str:
        return "".join(
            c for c in characters if negated != (named(c) or any(e.match(c) for e in categories))
        )

    if letters := held(LETTERS):
        return letters if negated else letters * 3 + "".join(filter(named, MARKS[:3]))
    ends = "".join(chr(end) for span in spans for end in span)
    printable = "".join(filter(str.isprintable, ends + "é中"))
    return held(MARKS) or held(" ") or held(printable) or held(ends + "\t\n") or "a"


def _category(name: str) -> re.Pattern[str]:
    escape = CATEGORIES[name.rpartition("_")[2]]
    return re.compile(escape.upper() if "_NOT_" in name else escape)
