"""The body's view as CSV."""

import csv
import io
import re

from certification.conformance.survey import batches, implementers, latest_attempts
from registry.standards.models import Version

HEADINGS = (
    *("Provider", "Service", "Release", "Profile"),
    *("Attempts", "Latest verdict", "Finished (UTC)", "Certificate"),
)
# Where the separator is a semicolon, quotes are ignored and a cell may start inside the text.
# Some spreadsheets take the full-width signs too.
FORMULA_START = re.compile(
    r"(?:^|(?<=[;\t\r\n]))(?=[ \"]*[-=+@\uff0d\uff1d\uff0b\uff20])|^(?=[\t\r\n])"
)
VALUE = re.compile(r"(?=.*\d)[\d .,/:%e+-]+|true|false", re.IGNORECASE)


def spreadsheet(version: Version) -> str:
    """Starts with a byte order mark, without which Excel does not take it for UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    names = (each["id"] for each in version.specification.requirements())
    writer.writerow([*HEADINGS, *map(as_text, names)])
    for runs in batches(latest_attempts(version)):
        for each in implementers(version, runs):
            typed = map(as_text, (each.provider, each.service, each.release, each.profile))
            facts = each.attempts, each.verdict, f"{each.finished_at:%Y-%m-%d %H:%M}", each.standing
            writer.writerow([*typed, *facts, *each.outcomes.values()])
    return f"\ufeff{text.getvalue()}"


def as_text(typed: str) -> str:
    """An apostrophe keeps a spreadsheet from running it, or from turning 1.10 into 1.1."""
    return f"'{typed}" if VALUE.fullmatch(typed) else FORMULA_START.sub("'", typed)
