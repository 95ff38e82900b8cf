"""Puts a step's checks to the answer as it came."""

import json
import re
from contextlib import suppress
from typing import Any

import regex
from lxml import etree

from certification.engine.suites.literal.filling import (
    Filler,
    as_is,
    escape_for,
    in_path,
    in_pattern,
    selected_text,
)
from registry.descriptions.expressions.operators import Undefined
from registry.descriptions.files.xml import Element
from registry.descriptions.literal.json_paths import is_definite
from registry.descriptions.literal.selection import MAX_SECONDS, is_json_path, select
from registry.descriptions.literal.xml_paths import root_of, shown
from registry.descriptions.model.suite import Check
from registry.descriptions.values.paths import with_leaves
from registry.descriptions.wording import clipped, printable, series

SHOWN_VALUE = 120
PUNCTUATION = re.compile(r"""[\s"']""")


def failure(check: Check, filler: Filler, status: int, body: str) -> str:
    """How the answer fails the check, if it does. Raises `Undefined`."""
    is_pattern = check.test == "matches"
    escape = escape_for(check.value) if check.test == "equals" else as_is
    wanted = filler.fill(check.value, in_pattern if is_pattern else escape).replace("\r\n", "\n")
    no = "not " * check.negated
    if check.test == "status":
        codes = re.findall(r"\d+", wanted)
        fits = (str(status) in codes) != check.negated
        return "" if fits else f"the status is {status}, expected {no}{series(codes, 'or')}"
    path = filler.fill(check.path, in_path)
    found = _selected(body, path) if path else [body.replace("\r\n", "\n")]
    subject = shown(path) or "the answer"
    if check.test in ("count", "exists"):
        actual = _measure(check, path, found)
        fits = (actual == wanted.strip()) != check.negated
        measure = f"the count of {subject}" if check.test == "count" else f"that {subject} exists"
        return "" if fits else f"{measure} is {actual}, expected {no}{wanted.strip()}"
    is_blank = check.test == "equals" and is_json_path(path) and found in ([], [None], [[]])
    fits = (is_blank and not wanted) or any(_fits(check, each, wanted) for each in found)
    if fits != check.negated:
        return ""
    if not path and check.test != "equals":
        verb = check.test if check.negated else f"does not {'match' if is_pattern else 'contain'}"
        return f"the answer {verb} {_quoted(wanted)}"
    actual = f"is {_quoted(selected_text(found[0]))}" if found else "finds nothing"
    relation = {"matches": "to match ", "contains": "to contain "}.get(check.test, "")
    return f"{subject} {actual}, expected {no}{relation}{_quoted(wanted)}"


def _selected(body: str, path: str) -> list[Any]:
    """A JSONPath that may find several values gives them as one list, as it does in SoapUI."""
    found = select(body, path)
    if is_json_path(path) and not is_definite(path) and not path.endswith("()"):
        return [found, *found] if len(found) == 1 else [found]
    return found


def _measure(check: Check, path: str, found: list[Any]) -> str:
    if is_json_path(path):
        value = found[0] if found else None
        if check.test == "count":
            return str(len(value) if isinstance(value, list) else int(value is not None))
        found = [] if value is None or (value == [] and not is_definite(path)) else [value]
    return str(len(found)) if check.test == "count" else str(bool(found)).lower()


def _fits(check: Check, item: Any, wanted: str) -> bool:
    text = selected_text(item)
    if check.test == "matches":
        return _matches(wanted, text, check.ignore_case)
    if check.ignore_case:
        text, wanted = text.casefold(), wanted.casefold()
    if check.test == "contains":
        return wanted in text
    if isinstance(item, etree._Element) and (expected := root_of(wanted)) is not None:
        return _same_xml(expected, item, check.wildcards) or _same(wanted, text, check.wildcards)
    if isinstance(item, etree._Element):
        return any(_same(wanted, each, check.wildcards) for each in (text, item.text or ""))
    return _same(wanted, text, check.wildcards) or _same_json(wanted, item, text, check.wildcards)


def _matches(pattern: str, text: str, ignore_case: bool) -> bool:
    try:
        flags = regex.IGNORECASE if ignore_case else 0
        return regex.fullmatch(pattern, text, flags, timeout=MAX_SECONDS) is not None
    except (regex.error, ValueError, OverflowError, RecursionError) as error:
        raise Undefined(f"{_quoted(pattern)} is not a pattern: {error}") from error
    except TimeoutError as error:
        raise Undefined(f"{_quoted(pattern)} took more than {MAX_SECONDS} s to match") from error


def _same(wanted: str, text: str, wildcards: bool) -> bool:
    wanted, text = wanted.strip(), text.strip()
    if not wildcards or "*" not in wanted:
        return wanted == text
    first, *middle, last = wanted.split("*")
    position = len(first)
    for part in middle:
        if (position := text.find(part, position)) < 0:
            return False
        position += len(part)
    return text.startswith(first) and text[position:].endswith(last)


def _same_xml(wanted: Element, found: Element, wildcards: bool) -> bool:
    """Prefixes and layout are nothing that a service promises."""
    if wanted.tag != found.tag or set(wanted.attrib) != set(found.attrib):
        return False
    pairs = [(_attribute(wanted, name), _attribute(found, name)) for name in wanted.keys()]  # noqa: SIM118
    if not all(_same(*each, wildcards) for each in pairs):
        return False
    if wildcards and not len(wanted) and (wanted.text or "").strip() == "*":
        return True
    return (
        len(wanted) == len(found)
        and _same(_own_text(wanted), _own_text(found), wildcards)
        and all(_same_xml(*each, wildcards) for each in zip(wanted, found, strict=True))
    )


def _attribute(element: Element, name: str) -> str:
    value = element.get(name, "")
    return value.rpartition(":")[2] if name.endswith("XMLSchema-instance}type") else value


def _own_text(element: Element) -> str:
    return "".join(each or "" for each in (element.text, *(child.tail for child in element)))


def _same_json(wanted: str, item: Any, text: str, wildcards: bool) -> bool:
    """SoapUI's versions differ in how they write a number, a list or an object."""
    if not isinstance(item, str):
        with suppress(ValueError, RecursionError):
            return bool(_typed(json.loads(wanted)) == _typed(item))
    if not isinstance(item, list | dict):
        return False
    bare = (PUNCTUATION.sub("", each).replace("=", ":") for each in (wanted, text))
    return _same(next(bare), next(bare), wildcards)


def _typed(value: Any) -> Any:
    """Python takes true for 1."""
    return with_leaves(value, lambda leaf: (leaf,) if isinstance(leaf, bool) else leaf)


def _quoted(text: str) -> str:
    return f"'{printable(clipped(' '.join(text.split()), SHOWN_VALUE))}'"
