"""Log lines that say which run they concern, and hold no secret."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any
from urllib.parse import unquote, urlsplit

from django.conf import settings
from pythonjsonlogger.json import JsonFormatter

HIDDEN = "[hidden]"
SHORTEST_SECRET = 10  # a shorter password may be a word that the lines need
URL = re.compile(r"\b([a-z][a-z+]{1,15}://)(?:[^\s/]*@)?([^\s/?#'\"]*)([/?#][^\s'\"]*)?", re.I)
QUERY = re.compile(r"\?[\w%.-]+=[^\s'\"]*")
# Every token and link of the portal's has such a part. An id has the same length, and stays.
LONG_WORD = re.compile(r"[\w-]{32,}", re.ASCII)
HARMLESS = re.compile(r"[a-z_-]+|[A-Z_]+|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")

_about: ContextVar[dict[str, Any] | None] = ContextVar("about", default=None)


@contextmanager
def about(**facts: Any) -> Iterator[None]:
    """Every line logged within gets these fields. Give only ids, names of ours and numbers."""
    token = _about.set((_about.get() or {}) | facts)
    try:
        yield
    finally:
        _about.reset(token)


def without_secrets(text: str) -> str:
    for secret in _secrets():
        text = text.replace(secret, HIDDEN)
    # A webhook's secret is its path, so only the host of an address stays.
    text = URL.sub(lambda url: url[1] + url[2] + (f"/{HIDDEN}" if url[3] else ""), text)
    text = QUERY.sub(f"?{HIDDEN}", text)
    return LONG_WORD.sub(lambda word: word[0] if HARMLESS.fullmatch(word[0]) else HIDDEN, text)


def _secrets() -> list[str]:
    urls = (settings.DATABASE_URL, settings.REDIS_URL, settings.MAIL_SERVER)
    passwords = [unquote(urlsplit(each).password or "") for each in urls]
    keys = [settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS, settings.METRICS_TOKEN]
    return [each for each in (*keys, *passwords) if len(each) >= SHORTEST_SECRET]


class Json(JsonFormatter):
    """Leaves out what libraries attach to a record, such as a whole request."""

    def add_fields(self, log_data: dict[str, Any], record: logging.LogRecord, more: Any) -> None:
        log_data.update(
            time=datetime.fromtimestamp(record.created, UTC),
            level=record.levelname.lower(),
            logger=record.name,
            message=without_secrets(record.getMessage()),
            **_about.get() or {},
        )
        if traceback := more.get("exc_info"):
            log_data["traceback"] = without_secrets(traceback)


class Plain(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def formatMessage(self, record: logging.LogRecord) -> str:
        facts = (f" {name}={value}" for name, value in (_about.get() or {}).items())
        return super().formatMessage(record) + "".join(facts)

    def format(self, record: logging.LogRecord) -> str:
        return without_secrets(super().format(record))
