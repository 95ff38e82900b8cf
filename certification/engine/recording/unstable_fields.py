"""Fields that agree on every replay today, and would differ tomorrow or after a restart."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, date, datetime
from urllib.parse import urlsplit

from certification.engine.conversations.turns import Turn
from certification.engine.identifiers.fields import field_name, is_id_field, scalars
from certification.engine.identifiers.names import words
from certification.engine.recording.takes import answer_of
from certification.engine.suites.comparison import field_of
from registry.descriptions.formats.soapui.passwords import WORDS
from registry.descriptions.values.paths import Path

SECRET_NAME = re.compile(
    rf"{WORDS}|token$|credential|session[-_]?(id|key)?$|^(pin|cvv|cvc|jwt|otp)$|private[-_]?key",
    re.IGNORECASE,
)
OPAQUE = re.compile(
    r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b(?=\d*[a-f])(?=[a-f]*\d)[0-9a-f]{12,}\b|^eyJ",
    re.I,
)
MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
MONTH = rf"(?P<name>{'|'.join(MONTHS)})[a-z]*\.?"
DATES = [
    re.compile(each, re.IGNORECASE)
    for each in (
        r"(?<!\d)(?P<year>(?:19|20)\d\d)([-/.]?)(?P<month>\d\d)\2(?P<day>\d\d)",
        r"(?<!\d)(?P<day>\d\d?)[-/.](?P<month>\d\d?)[-/.](?P<year>(?:19|20)\d\d)",
        r"(?<!\d)(?P<month>\d\d?)/(?P<day>\d\d?)/(?P<year>(?:19|20)\d\d)",
        rf"(?P<day>\d\d?)[ -]{MONTH}[ -](?P<year>(?:19|20)\d\d)",
        rf"{MONTH} +(?P<day>\d\d?),? (?:[\d:]+ (?:[a-z]+ )?)?(?P<year>(?:19|20)\d\d)",
    )
]
EPOCH = re.compile(r"(?:/Date\()?(\d{10})(?:\d{3}){0,3}(?:\.\d+)?(?:[+-]\d{4})?(?:\)/)?")
OF_THE_PROCESS = re.compile(
    r"\b(up ?time|pid|host ?name|instance|pod|worker|thread|boot|nonce|etag|elapsed|took"
    r"|(server|node|host|process)( id| name)?$|(processing|execution|response|query) time)\b"
)
OF_THE_DAY = re.compile(
    r"\b(today|now|time ?stamp|(current|server|local|system) (date|time|day|hour|month|year)"
    r"|(day|hour|minute|second) (left|remaining|until|since|ago|old|overdue))\b"
)
OF_THE_CALENDAR = re.compile(
    r"\b(week ?day|day of (week|month|year)|year|month|week|day|hour|time)$"
)
SPAN = re.compile(r"-?\d{1,6}(\.\d+)?")
DAYS_IN = {"day": [1.0], "week": [7.0], "month": [30.44], "year": [365.25], "age": [1.0, 365.25]}
RECENT_DAYS, COMING_DAYS = 400, 4_000
CALENDAR_PARTS = (
    *("%Y", "%m", "%d", "%j", "%V", "%H", "%u", "%w"),
    *("%A", "%a", "%B", "%b", "%H:%M", "%Y-%m"),
)
SCANNED = 2_000  # characters of a text


class UnstableFields:
    def __init__(self, endpoint: str, masked: Callable[[str], str]) -> None:
        self._address, self._masked = urlsplit(endpoint).netloc, masked
        self._today = datetime.now(UTC).date()

    def fields(self, turns: list[Turn], symbolic: Callable[[Path, str], bool]) -> dict[str, str]:
        """Of the last turn's answer, each with its reason."""
        sent = {text for turn in turns for _, text in scalars(turn.intent.inputs)}
        days = [day for text in sent for day in _days_in(text)]
        said = list(scalars(answer_of(turns[-1]).result))
        spans = self._spans([*sent, *(text for _, text in said)])
        found: dict[str, str] = {}
        for path, text in said:
            if symbolic(path, text):
                continue
            if self._masked(text) != text or SECRET_NAME.search(field_name(path)):
                found.setdefault(field_of(path), "a secret")
            elif is_id_field(path) and text in sent and not _is_sent_as_id(turns, text):
                found.setdefault(field_of(path), "an id that the service chose")
            elif text not in sent and (reason := self._reason(turns[-1], path, text, days)):
                found.setdefault(field_of(path), reason)
            elif text not in sent and _is_time_between(path, text, spans):
                found.setdefault(field_of(path), "follows the clock")
        return found

    def is_near(self, text: str, days: int) -> bool:
        return any(abs((each - self._today).days) <= days for each in _days_in(text))

    def _spans(self, texts: list[str]) -> set[int]:
        """The days between today and each date in them."""
        return {abs((day - self._today).days) for text in texts for day in _days_in(text)}

    def _reason(self, turn: Turn, path: Path, text: str, sent_days: list[date]) -> str:
        name = " ".join(words(field_name(path)))
        if OPAQUE.search(text[:SCANNED]) or (is_id_field(path) and not turn.intent.operation.safe):
            return "an id that the service chose"
        if self._address in text:
            return "holds the service's address"
        if OF_THE_PROCESS.search(name):
            return "may change with a restart"
        is_dated = any(self._follows_clock(each, sent_days) for each in _days_in(text))
        is_now = not sent_days and OF_THE_CALENDAR.search(name) and text.lower() in _readings()
        return "follows the clock" if is_dated or is_now or OF_THE_DAY.search(name) else ""

    def _follows_clock(self, day: date, sent_days: list[date]) -> bool:
        """Unless it lies nearer to a date in the requests, and so was worked out from that."""
        ahead = (day - self._today).days
        is_derived = any(abs((day - each).days) < abs(ahead) for each in sent_days)
        return -RECENT_DAYS <= ahead <= COMING_DAYS and not is_derived


def _is_time_between(path: Path, text: str, spans: set[int]) -> bool:
    """Such as an age. Its name tells the unit, and it is rounded either way."""
    name = words(field_name(path))
    units = [days for word, each in DAYS_IN.items() if word in name for days in each]
    if not (units and SPAN.fullmatch(text)):
        return False
    return any(abs(abs(float(text)) - span / unit) <= 1 for unit in units for span in spans)


def _is_sent_as_id(turns: list[Turn], text: str) -> bool:
    """A counter's first values are easily among the other inputs."""
    if not text.isdecimal() or turns[-1].intent.operation.safe:
        return True
    return any(
        each == text and is_id_field(p) for t in turns for p, each in scalars(t.intent.inputs)
    )


def _readings() -> set[str]:
    """The parts of this moment, here and in UTC."""
    texts = {
        now.strftime(e).lower()
        for now in (datetime.now(UTC), datetime.now().astimezone())
        for e in CALENDAR_PARTS
    }
    return texts | {each.lstrip("0") for each in texts}


def _days_in(text: str) -> Iterator[date]:
    if epoch := EPOCH.fullmatch(text):
        yield datetime.fromtimestamp(int(epoch[1]), UTC).date()
    for pattern in DATES if "19" in text or "20" in text else ():
        for found in pattern.finditer(text[:SCANNED]):
            parts = found.groupdict()
            month = MONTHS.index(parts["name"].lower()) + 1 if "name" in parts else parts["month"]
            with suppress(ValueError):
                yield date(int(parts["year"]), int(month), int(parts["day"]))
