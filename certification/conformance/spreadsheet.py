"""The body's view as CSV."""

import csv
import io
from unicodedata import normalize

from certification.conformance.survey import batches, implementers, latest_attempts
from registry.standards.models import Version

HEADINGS = (
    *("Provider", "Service", "Release", "Profile"),
    *("Attempts", "Latest verdict", "Finished (UTC)", "Certificate"),
)
FORMULA_STARTS = ("=", "+", "-", "@")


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
    """An apostrophe keeps a spreadsheet from running it as a formula."""
    plain = normalize("NFKC", typed)  # some take the full-width signs too
    is_risky = plain.lstrip().startswith(FORMULA_STARTS) or typed.startswith(("\t", "\r", "\n"))
    return f"'{typed}" if is_risky else typed
