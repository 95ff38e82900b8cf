"""The index behind every `find_` call.

A term's token joins the kind of entity, the field and the value. So one index answers every
question, and the database's statistics on one column tell a rare term from a common one.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from hashlib import sha256

from registry.uddi import keys
from registry.uddi.models import Entry, Term
from registry.uddi.wire.elements import LANGUAGE, Element, every

IGNORE_CASE, IGNORE_DIACRITICS = 1, 2
MODES = range(4)  # each combination of those two
EVERY_MODE = 0b1111
LONGEST_TOKEN = 2600  # bytes; PostgreSQL indexes no more


def spelled(value: str, mode: int) -> str:
    if mode & IGNORE_CASE:
        value = value.casefold()
    if mode & IGNORE_DIACRITICS:
        value = "".join(
            c for c in unicodedata.normalize("NFD", value) if not unicodedata.combining(c)
        )
    return unicodedata.normalize("NFC", value)


def token(kind: str, field: str, system: str = "") -> str:
    """What comes before the value."""
    return f"{kind} {field} {system}\t"  # no system holds a tab


def name_token(kind: str, mode: int, field: str = "name") -> str:
    """Folded names are kept apart, which halves the work of a pattern that starts with `%`."""
    return token(kind, field, "folded" if mode & IGNORE_CASE else "")


def clipped(whole: str) -> str:
    return whole.encode()[:LONGEST_TOKEN].decode(errors="ignore")


def address_token(kind: str, address: str) -> str:
    return token(kind, "address", sha256(address.encode()).hexdigest())


def terms_of(entry: Entry, element: Element) -> Iterator[Term]:
    names = every(element, "name")
    for field, found in (("name", names), ("later name", names[1:])):
        heads = [name_token(entry.kind, mode, field) for mode in MODES]
        for name in found:
            yield from _spellings(entry, heads, name.text or "", name.get(LANGUAGE, "").lower())
    for field in ("categoryBag", "identifierBag"):
        for each in every(element, f"{field}/keyedReference"):
            yield from _references(entry, field, each)
    for number, group in enumerate(every(element, "categoryBag/keyedReferenceGroup"), 1):
        heading = token(entry.kind, "group", group.get("tModelKey", ""))
        yield Term(entry=entry, token=heading, modes=EVERY_MODE, group=number)
        for each in group:
            yield from _references(entry, "member", each, number)
    for each in every(element, "discoveryURLs/discoveryURL"):
        digest = address_token(entry.kind, each.text or "")
        yield Term(entry=entry, token=digest, label=each.get("useType", ""), modes=EVERY_MODE)


def fingerprint_of(binding: Element) -> list[str]:
    infos = every(binding, "tModelInstanceDetails/tModelInstanceInfo")
    return [each.get("tModelKey", "") for each in infos]


def _references(entry: Entry, field: str, found: Element, group: int = 0) -> Iterator[Term]:
    system = found.get("tModelKey", "")
    name = found.get("keyName", "") if system == keys.KEYWORDS else ""  # elsewhere it is a comment
    heads = [token(entry.kind, field, system)] * len(MODES)
    return _spellings(entry, heads, found.get("keyValue", ""), name, group)


def _spellings(
    entry: Entry, heads: list[str], value: str, label: str, group: int = 0
) -> Iterator[Term]:
    modes: dict[tuple[str, str], int] = defaultdict(int)
    for mode, head in enumerate(heads):
        modes[head + spelled(value, mode), spelled(label, mode)] |= 1 << mode
    for (whole, label), bits in modes.items():
        yield Term(entry=entry, token=clipped(whole), label=label, modes=bits, group=group)
