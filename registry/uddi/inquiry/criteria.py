"""Turns the arguments of a `find_` call into conditions on entries."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import reduce
from operator import and_, or_
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from registry.uddi import keys
from registry.uddi.callers import Caller
from registry.uddi.inquiry.qualifiers import Qualifiers
from registry.uddi.inquiry.wildcards import literally
from registry.uddi.models import Fingerprint, Kind, Projection, Term
from registry.uddi.terms import (
    EVERY_MODE,
    IGNORE_DIACRITICS,
    address_token,
    clipped,
    name_token,
    spelled,
    token,
)
from registry.uddi.wire.elements import LANGUAGE, Element, every, name_of

START = re.compile(r"([^%_\\]*)%")
MOST_LISTED = 1000  # ids in one question


@dataclass(frozen=True)
class Criteria:
    caller: Caller
    qualifiers: Qualifiers

    def names(self, kind: Kind, names: list[Element]) -> Q:
        if not names:
            return Q()
        if len(names) == 1 and (starting := self._starting(kind, names[0])):
            return starting
        return self._having(reduce(or_, (self._name(kind, each) for each in names)))

    def addresses(self, found: list[Element]) -> Q:
        wanted = [
            Q(token=address_token(Kind.BUSINESS, each.text or ""))
            & (Q(label=use) if (use := each.get("useType")) else Q())
            for each in found
        ]
        return self._having(reduce(or_, wanted)) if wanted else Q()

    def identifiers(self, kind: Kind, call: Element) -> Q:
        clauses = self._clauses(every(call, "identifierBag/*"), usually_all=False)
        return all_of([self.any_of(kind, each, "identifierBag") for each in clauses])

    def categories(self, kind: Kind, call: Element, levels: list[Kind] | None = None) -> Q:
        """`levels` are the kinds of entity whose bags count, as if they were one."""
        conditions = []
        for clause in self._clauses(every(call, "categoryBag/*")):
            if not levels:
                conditions.append(self.any_of(kind, clause))
                continue
            holders = [(each, self.any_of(each, clause)) for each in levels]
            conditions.append(self.containing(kind, *holders))
        return all_of(conditions)

    def fingerprint(self, kind: Kind, tmodel_keys: list[str]) -> Q:
        """Entities that are, or hold, one visible binding which names the tModels."""
        needed = [] if "orAllKeys" in self.qualifiers else list(dict.fromkeys(tmodel_keys))
        prints = Fingerprint.objects.filter(self.caller.sees(), key__in=needed[:1] or tmodel_keys)
        for key in needed[1:]:
            prints = prints.filter(
                binding__in=Fingerprint.objects.filter(key=key).values("binding")
            )
        own = Q(id__in=prints.values(kind.value))
        return self._or_projecting(own, prints.values("service")) if kind == Kind.BUSINESS else own

    def containing(self, kind: Kind, *inner: tuple[Kind, Q]) -> Q:
        """Entities of a kind that are, or hold, a visible one which meets any of the conditions."""
        return reduce(or_, (self._lifted(kind, level, met) for level, met in inner))

    def any_of(self, kind: Kind, references: list[Element], field: str = "categoryBag") -> Q:
        wanted = [
            self._group(kind, each)
            if name_of(each) == "keyedReferenceGroup"
            else self._reference(kind, field, each)
            for each in references
        ]
        return self._having(reduce(or_, wanted))

    def _clauses(self, bag: list[Element], usually_all: bool = True) -> list[list[Element]]:
        """An entity must match every clause, and a clause by any of its references."""
        if "orLikeKeys" in self.qualifiers:
            alike = defaultdict(list)
            for each in bag:
                alike[each.tag, each.get("tModelKey")].append(each)
            return list(alike.values())
        if "andAllKeys" in self.qualifiers or (usually_all and "orAllKeys" not in self.qualifiers):
            return [[each] for each in bag]
        return [bag] if bag else []

    def _lifted(self, kind: Kind, level: Kind, met: Q) -> Q:
        if level == kind:
            return met
        if kind == Kind.SERVICE:
            return Q(Exists(self.caller.entries(level).filter(met, parent=OuterRef("id"))))
        services = self.caller.entries(Kind.SERVICE).filter(self._lifted(Kind.SERVICE, level, met))
        return self._or_projecting(Q(Exists(services.filter(parent=OuterRef("id")))), services)

    def _or_projecting(self, own: Q, services: QuerySet[Any, Any]) -> Q:
        if "suppressProjectedServices" in self.qualifiers:
            return own
        # Asked apart, since an OR in the main question would keep the database from joining.
        projections = Projection.objects.filter(service__in=services)
        projecting = list(projections.values_list("business", flat=True).distinct())
        return own | Q(id__in=projecting) if projecting else own

    def _having(self, wanted: Q) -> Q:
        return Q(id__in=Term.objects.filter(wanted).values("entry"))

    def _starting(self, kind: Kind, name: Element) -> Q | None:
        """A quicker form of the commonest pattern: first names that start alike are a range."""
        mode, start = self.qualifiers.mode, START.fullmatch(name.text or "")
        is_plain = not (name.get(LANGUAGE) or mode & IGNORE_DIACRITICS)
        if not (start and is_plain and "approximateMatch" in self.qualifiers):
            return None
        if not start[1]:
            return Q(sort_name__gt=b"")
        later = Term.objects.filter(self._value(name_token(kind, mode, "later name"), start[0]))
        if len(others := later.values_list("entry", flat=True)[:MOST_LISTED]) == MOST_LISTED:
            return None
        low, column = spelled(start[1], mode).encode(), "sort_folded" if mode else "sort_name"
        return Q(**{f"{column}__range": (low, low + b"\xff")}) | Q(id__in=list(others))

    def _name(self, kind: Kind, name: Element) -> Q:
        language = name.get(LANGUAGE, "").lower()
        spoken = Q(label__startswith=language) if language else Q()
        return self._value(name_token(kind, self.qualifiers.mode), name.text or "") & spoken

    def _group(self, kind: Kind, group: Element) -> Q:
        """One stored group must hold all the references of this one."""
        members = Term.objects.filter(entry=OuterRef("entry"), group=OuterRef("group"))
        held = (Exists(members.filter(self._reference(kind, "member", each))) for each in group)
        return Q(*held, token=token(kind, "group", group.get("tModelKey", "")))

    def _reference(self, kind: Kind, field: str, found: Element) -> Q:
        system = found.get("tModelKey", "")
        wanted = self._value(token(kind, field, system), found.get("keyValue", ""))
        if system == keys.KEYWORDS:
            wanted &= self._compared("label", "", found.get("keyName", ""))
        return wanted

    def _value(self, head: str, value: str) -> Q:
        bit = 1 << self.qualifiers.mode
        modes = [each for each in range(EVERY_MODE + 1) if each & bit]
        return self._compared("token", head, value) & Q(modes__in=modes)

    def _compared(self, column: str, head: str, value: str) -> Q:
        value = spelled(value, self.qualifiers.mode)
        if "approximateMatch" in self.qualifiers:
            return Q(**{f"{column}__wildcards": literally(head) + value})
        return Q(**{column: clipped(head + value)})


def all_of(conditions: list[Q]) -> Q:
    """Sets of ids meet in one pass. Joined, each id of one would be looked up in the others."""
    sets = [each for each in map(_ids_of, conditions) if each is not None]
    if len(sets) > 1:
        others = [each for each in conditions if _ids_of(each) is None]
        conditions = [*others, Q(id__in=sets[0].intersection(*sets[1:]))]
    return reduce(and_, conditions, Q())


def _ids_of(condition: Q) -> QuerySet[Any, Any] | None:
    match condition.children:
        case [("id__in", QuerySet() as ids)] if not condition.negated:
            return ids
    return None
