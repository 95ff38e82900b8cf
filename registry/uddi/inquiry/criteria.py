"""Turns the arguments of a `find_` call into conditions on entries."""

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
from registry.uddi.models import Kind, Term
from registry.uddi.terms import EVERY_MODE, address_token, spelled, token
from registry.uddi.wire.elements import LANGUAGE, Element, every, name_of


@dataclass(frozen=True)
class Criteria:
    caller: Caller
    qualifiers: Qualifiers

    def names(self, kind: Kind, names: list[Element]) -> Q:
        if not names:
            return Q()
        wildcard = "approximateMatch" in self.qualifiers
        if kind != Kind.SERVICE and wildcard and any(_is_any(each) for each in names):
            return Q(kind=kind)  # only a service may have no name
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

    def fingerprint(self, tmodel_keys: list[str]) -> Q:
        """The condition on a binding."""
        tokens = [token(Kind.BINDING, "tModel", key) for key in dict.fromkeys(tmodel_keys)]
        if "orAllKeys" in self.qualifiers or not tokens:
            return self._having(Q(token__in=tokens))
        return all_of([self._having(Q(token=each)) for each in tokens])

    def containing(self, kind: Kind, *inner: tuple[Kind, Q]) -> Q:
        """Entities of a kind that are, or hold, a visible one which meets any of the conditions."""
        first, *more = [ids for level, met in inner for ids in self._lifted(kind, level, met)]
        return Q(id__in=first.union(*more, all=True) if more else first)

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

    def _lifted(self, kind: Kind, level: Kind, met: Q) -> list[QuerySet[Any, Any]]:
        found = self.caller.entries(level).filter(met)
        if level == kind:
            return [found.values("id")]
        if kind == Kind.SERVICE:
            return [found.values("parent")]
        service = "parent__" if level == Kind.BINDING else ""
        own = found.values(f"{service}parent")
        if "suppressProjectedServices" in self.qualifiers:
            return [own]
        projected = found.filter(**{f"{service}projected_in__isnull": False})
        return [own, projected.values(f"{service}projected_in__business")]

    def _having(self, wanted: Q) -> Q:
        return Q(id__in=Term.objects.filter(wanted).values("entry"))

    def _name(self, kind: Kind, name: Element) -> Q:
        language = name.get(LANGUAGE, "").lower()
        spoken = Q(label__startswith=language) if language else Q()
        return self._value(token(kind, "name"), name.text or "") & spoken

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
        return Q(**{column: head + value})


def all_of(conditions: list[Q]) -> Q:
    return reduce(and_, conditions, Q())


def _is_any(name: Element) -> bool:
    return name.text == "%" and not name.get(LANGUAGE)
