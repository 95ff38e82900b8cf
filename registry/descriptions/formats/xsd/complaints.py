"""Puts libxml2's errors in plain words, and drops those in which libxml2 is the one at fault."""

import re
from collections.abc import Iterable
from typing import Any

from registry.descriptions.files.xml import Element, local, tag_of
from registry.descriptions.formats.xsd.builtins import BUILT_IN
from registry.descriptions.formats.xsd.lexical import BLANKS, parser_of
from registry.descriptions.formats.xsd.patterns import compiled
from registry.descriptions.values.searching import finds
from registry.descriptions.values.validity import violation

SUBJECT = re.compile(r"Element '[^']*'(?:, attribute '([^']*)')?: (?:\[facet '\w+'\] )?")
NAMESPACE = re.compile(r"\{[^{}\s]*[^{}\s\d,][^{}\s]*\}(?=[^\W\d])")
STEP = re.compile(r"(?:([^:\[]+):)?([^\[]+)(?:\[(\d+)\])?")
EXPECTED = re.compile(r"Expected is (?:one of )?\( (.*) \)")
PATTERN = re.compile(r"The value '(.*)' is not accepted by the pattern '(.*)'\.", re.DOTALL)
FIXED = re.compile(r"The \w+ value '(.*)' does not match the fixed value constraint '(.*)'\.")
MISTYPED = re.compile(
    r"'(.*)' is not a valid value of the (?:local )?\w+ type(?: 'xs:(\w+)')?", re.S
)
MISJUDGED = re.compile(
    r"-?[1-9]\d{9,}-\d\d-\d\d(?:T[\d:.]+)?(?:Z|[+-]\d\d:\d\d)?"  # years past a machine word
    r"|[\d-]{10}T\d\d:\d\d:59\.9{12}\d*(?:Z|[+-]\d\d:\d\d)?"  # rounded up to 60 seconds
    r"|-?P(?=.*\d{10})(?:\d+[YMD])*(?:T(?:[\d.]+[HMS])+)?"  # durations likewise
)
LONGEST = 300


def complaint(root: Element, errors: Iterable[Any], unchecked: set[str]) -> str:
    """The first real error, as `path: cause`. `unchecked` names what was compiled loosely."""
    for error in errors:
        subject = SUBJECT.match(error.message)
        cause = error.message[subject.end() :] if subject else error.message
        if _is_excused(cause, unchecked):
            continue
        trail = _trail(root, error.path or "")
        path = "/".join(local(tag_of(each)) for each in trail)
        attribute = f"/@{local(subject[1])}" if subject and subject[1] else ""
        return f"{path}{attribute}: {_reworded(cause, trail[-1])}"
    return ""


def unpadded(root: Element, errors: Iterable[Any]) -> bool:
    """Strips the blanks around dates and the like, which XML Schema ignores and libxml2 does not.

    Says whether there were any.
    """
    changed = False
    for error in errors:
        subject = SUBJECT.match(error.message)
        found = subject and MISTYPED.match(error.message, subject.end())
        if subject and found and (text := found[1].strip(BLANKS)) != found[1]:
            element = _trail(root, error.path or "")[-1]
            if subject[1] and element.get(subject[1]) == found[1]:
                element.set(subject[1], text)
                changed = True
            elif element.text == found[1]:
                element.text, changed = text, True
    return changed


def plainly(message: str) -> str:
    text = " ".join(NAMESPACE.sub("", message).split())
    return text if len(text) <= LONGEST else f"{text[: LONGEST // 2]}…{text[-LONGEST // 2 :]}"


def described(tag: str) -> str:
    namespace = tag.rpartition("}")[0][1:]
    return f"<{local(tag)}> in " + (f"the namespace '{namespace}'" if namespace else "no namespace")


def _reworded(cause: str, element: Element) -> str:
    listed = EXPECTED.search(cause)
    expected = listed[1].split(", ") if listed else []
    names = plainly(" or ".join(f"<{local(each)}>" for each in expected))
    if cause.startswith("Missing child"):
        return f"{names or 'a child element'} is missing"
    if cause.startswith("This element is not expected"):
        for each in expected:
            if local(each) == local(tag_of(element)):
                return f"this is {described(tag_of(element))}, not {described(each)}"
        return "this element is not expected here" + (f"; expected {names}" if names else "")
    cause = plainly(cause).replace("atomic type", "type").rstrip(".")
    return cause[:1].lower() + cause[1:]


def _trail(root: Element, path: str) -> list[Element]:
    """The elements along one of libxml2's paths, such as `/a:x/*[2]/y`."""
    trail = [root]
    for step in filter(None, map(STEP.fullmatch, path.split("/")[2:])):
        prefix, name, position = step.groups()
        alike = [
            each
            for each in trail[-1]
            if name == "*" or (each.prefix, local(tag_of(each))) == (prefix, name)
        ]
        trail += alike[int(position or 1) - 1 :][:1]
    return trail


def _is_excused(cause: str, unchecked: set[str]) -> bool:
    if found := PATTERN.match(cause):  # libxml2 miscounts nested repeats, and its Unicode is old
        pattern = compiled((found[2],))
        return pattern is not None and finds(pattern, found[1])
    if found := FIXED.match(cause):  # it compares an element's spelling, not its value
        parsers = [
            parser_of(BUILT_IN[name]) for name in ("decimal", "boolean", "dateTime", "token")
        ]
        return any(parse(found[1]) == parse(found[2]) for parse in parsers)
    if found := MISTYPED.match(cause):
        return _is_misjudged(found[1], found[2])
    if "xsi:type" in cause:
        return not unchecked.isdisjoint(re.findall(r"([\w.-]+)'", cause))
    return False


def _is_misjudged(text: str, type_name: str | None) -> bool:
    if type_name == "anyURI":  # the standard asks no validator to parse one
        return True
    if type_name in ("Name", "NCName", "NMTOKEN", "ID", "IDREF") and not text.isascii():
        return not violation(BUILT_IN[type_name], text)  # it knows only the letters of Unicode 2
    return type_name in ("date", "dateTime", "duration") and bool(
        MISJUDGED.fullmatch(text.strip(BLANKS))
    )
