"""Find qualifiers: their names, which calls take them, and what they ask for."""

from dataclasses import dataclass

from registry.uddi.models import Kind
from registry.uddi.terms import IGNORE_CASE, IGNORE_DIACRITICS
from registry.uddi.wire.elements import Element, texts
from registry.uddi.wire.errors import Code, UddiError

EXCLUSIVE = (
    ("andAllKeys", "orAllKeys", "orLikeKeys"),
    ("sortByNameAsc", "sortByNameDesc"),
    ("sortByDateAsc", "sortByDateDesc"),
    ("combineCategoryBags", "serviceSubset", "bindingSubset"),
    ("exactMatch", "approximateMatch"),
    ("exactMatch", "caseInsensitiveMatch"),
    ("exactMatch", "diacriticInsensitiveMatch"),
    ("binarySort", "UTS-10"),
    ("diacriticSensitiveMatch", "diacriticInsensitiveMatch"),
    ("caseSensitiveSort", "caseInsensitiveSort"),
    ("caseSensitiveMatch", "caseInsensitiveMatch"),
)
NAMES = sorted(
    {"signaturePresent", "suppressProjectedServices"}.union(*EXCLUSIVE), key=str.casefold
)
SORT_ORDERS = ("binarySort", "UTS-10")


def tmodel_key(name: str) -> str:
    family = "sortorder" if name in SORT_ORDERS else "findqualifier"
    return f"uddi:uddi.org:{family}:{name.lower().replace('diacritic', 'diacritics')}"


SPELLINGS = {spelling: name for name in NAMES for spelling in (name.lower(), tmodel_key(name))}


@dataclass(frozen=True)
class Qualifiers:
    """One that has no bearing on a call is ignored."""

    names: frozenset[str]

    def __contains__(self, name: str) -> bool:
        return name in self.names

    @property
    def mode(self) -> int:
        case = IGNORE_CASE if "caseInsensitiveMatch" in self else 0
        return case | (IGNORE_DIACRITICS if "diacriticInsensitiveMatch" in self else 0)

    def order(self, kind: Kind) -> list[str]:
        """By name and then by date. A date qualifier on its own sorts by date alone."""
        by_date = ["-changed_at", "-id"] if "sortByDateDesc" in self else ["changed_at", "id"]
        sorting = {name[:10] for name in self.names if name.startswith("sortBy")}
        if kind == Kind.BINDING or sorting == {"sortByDate"}:
            return by_date
        column = "sort_folded" if "caseInsensitiveSort" in self else "sort_name"
        return [f"-{column}" if "sortByNameDesc" in self else column, *by_date]


def qualifiers_of(call: Element) -> Qualifiers:
    given = texts(call, "findQualifiers/findQualifier")
    if unknown := [each for each in given if each.lower() not in SPELLINGS]:
        raise UddiError(Code.E_unsupported, f"There is no find qualifier '{unknown[0]}'.")
    names = frozenset(SPELLINGS[each.lower()] for each in given)
    for group in EXCLUSIVE:
        if len(clash := [name for name in group if name in names]) > 1:
            message = f"The find qualifiers {' and '.join(clash)} exclude each other."
            raise UddiError(Code.E_invalidCombination, message)
    if "UTS-10" in names:
        raise UddiError(Code.E_unsupported, "UTS-10 is not supported. Use binarySort.")
    return Qualifiers(names)
