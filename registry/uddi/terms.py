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


def token(kind: str, field: str, system: str = "", value: str = "") -> str:
    whole = f"{kind} {field} {system}\t{value}"  # no system holds a tab
    return whole.encode()[:LONGEST_TOKEN].decode(errors="ignore")


def address_token(kind: str, address: str) -> str:
    return token(kind, "address", sha256(address.encode()).hexdigest())


def terms_of(entry: Entry, element: Element) -> Iterator[Term]:
    for name in every(element, "name"):
        yield from _spellings(entry, "name", "", name.text or "", name.get(LANGUAGE, "").lower())
    for field in ("categoryBag", "identifierBag"):
        for each in every(element, f"{field}/keyedReference"):
            yield from _references(entry, field, each)
    for number, group in enumerate(every(element, "categoryBag/keyedReferenceGroup"), 1):
        heading = token(entry.kind, "group", group.get("tModelKey", ""))
        yield Term(entry=entry, token=heading, modes=EVERY_MODE, group=number)
        for each in group:
            yield from _references(entry, "member", each, number)
    for key in set(fingerprint_of(element)):
        yield Term(entry=entry, token=token(entry.kind, "tModel", key), modes=EVERY_MODE)
    for each in every(element, "discoveryURLs/discoveryURL"):
        found = address_token(entry.kind, each.text or "")
        yield Term(entry=entry, token=found, label=each.get("useType", ""), modes=EVERY_MODE)


def fingerprint_of(binding: Element) -> list[str]:
    infos = every(binding, "tModelInstanceDetails/tModelInstanceInfo")
    return [each.get("tModelKey", "") for each in infos]


def _references(entry: Entry, field: str, found: Element, group: int = 0) -> Iterator[Term]:
    system = found.get("tModelKey", "")
    name = found.get("keyName", "") if system == keys.KEYWORDS else ""  # elsewhere it is a comment
    return _spellings(entry, field, system, found.get("keyValue", ""), name, group)


def _spellings(
    entry: Entry, field: str, system: str, value: str, label: str, group: int = 0
) -> Iterator[Term]:
    modes: dict[tuple[str, str], int] = defaultdict(int)
    for mode in MODES:
        modes[spelled(value, mode), spelled(label, mode)] |= 1 << mode
    for (value, label), bits in modes.items():
        found = token(entry.kind, field, system, value)
        yield Term(entry=entry, token=found, label=label, modes=bits, group=group)
