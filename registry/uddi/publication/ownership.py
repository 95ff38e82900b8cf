"""Which keys and names a publisher may use."""

from uuid import uuid4

from django.db.models import Exists, OuterRef, Q

from portal.accounts.models import Organisation
from registry.services.listing import listed
from registry.uddi import keys
from registry.uddi.callers import Caller
from registry.uddi.models import Entry, Kind, Partition
from registry.uddi.terms import IGNORE_CASE, spelled
from registry.uddi.wire.editing import references_in
from registry.uddi.wire.elements import Element, every, text, texts
from registry.uddi.wire.errors import Code, UddiError

RESERVED = ("uddi.org", keys.NODE.removeprefix("uddi:"))


def publisher_of(caller: Caller) -> Organisation:
    if not caller.organisation:
        message = "This call needs an authInfo. Call get_authToken at /uddi/security."
        raise UddiError(Code.E_authTokenRequired, message)
    return caller.organisation


def owned(caller: Caller, kind: Kind, wanted: list[str]) -> list[Entry]:
    entries = caller.entries_at(kind, wanted)
    for each in entries:
        if not caller.owns(each):
            message = f"The {kind} '{each.key}' belongs to another publisher."
            raise UddiError(Code.E_userMismatch, message, kind.key_name)
        if each.is_made and kind == Kind.TMODEL:
            message = f"The portal made the tModel '{each.key}', which follows its specification."
            raise UddiError(Code.E_userMismatch, message, kind.key_name)
    return entries


def entry_for(caller: Caller, kind: Kind, key: str) -> Entry:
    """The caller's entry that a save replaces, or else a new one."""
    if key and caller.entries().filter(key=key).exists():
        return owned(caller, kind, [key])[0]
    if key:
        _check_proposal(publisher_of(caller), kind, key)
    return Entry(key=key or keys.key_of(uuid4()), kind=kind, owner=caller.organisation)


def check_grammar(kind: Kind, key: str) -> None:
    if not keys.WELL_FORMED.fullmatch(key):
        message = f"'{key}' is no UDDI key. One looks like uddi:example.org:name."
        raise UddiError(Code.E_invalidKeyPassed, message, kind.key_name)


def check_business(publisher: Organisation, business: Element) -> None:
    """Only organisations that the public knows of count, so that a refusal reveals no other."""
    known = Q(is_body=True) | Q(is_certifier=True) | ~Q(domain="")
    others = Organisation.objects.filter(known | Exists(listed().filter(provider=OuterRef("id"))))
    for name in texts(business, "name"):
        if name.lower() != publisher.name.lower() and others.filter(name__iexact=name).exists():
            message = f"'{name}' is the name of another organisation here. Use one of your own."
            raise UddiError(Code.E_valueNotAllowed, message)


def check_tmodel(entry: Entry, tmodel: Element) -> None:
    types = {each.get("keyValue") for each in references_in(tmodel, keys.TYPES)}
    if entry.key.endswith(keys.GENERATOR) != ("keyGenerator" in types):
        message = (
            f"A key generator has both a key that ends in '{keys.GENERATOR}' and the value "
            f"keyGenerator of {keys.TYPES}. '{entry.key}' has only one of them."
        )
        raise UddiError(Code.E_valueNotAllowed, message)
    for each in every(tmodel, "categoryBag//keyedReference"):
        if (system := each.get("tModelKey")) in (keys.ROLE, keys.PART_OF):
            message = f"Only the portal puts tModels in the category system {system}."
            raise UddiError(Code.E_valueNotAllowed, message)
    official = Entry.objects.filter(
        Q(owner=None) | Q(owner__is_body=True), kind=Kind.TMODEL, is_made=True, is_public=True
    )
    name = text(tmodel, "name")
    if twin := official.filter(sort_folded=spelled(name, IGNORE_CASE).encode()).first():
        message = f"'{name}' is the name of a standard's tModel. Refer to it by '{twin.key}'."
        raise UddiError(Code.E_valueNotAllowed, message)


def _check_proposal(publisher: Organisation, kind: Kind, key: str) -> None:
    if keys.is_assigned(key):
        message = f"No {kind} has the key '{key}'. Leave it empty to have one assigned."
        raise UddiError(Code.E_invalidKeyPassed, message, kind.key_name)
    check_grammar(kind, key)
    if key.endswith(keys.GENERATOR) and kind != Kind.TMODEL:
        message = f"Only a tModel may have a key that ends in '{keys.GENERATOR}'."
        raise UddiError(Code.E_invalidKeyPassed, message, kind.key_name)
    if not _holds_domain(publisher, domain := key.split(":")[1]):
        message = f"The keys under uddi:{domain} belong to another publisher."
        raise UddiError(Code.E_keyUnavailable, message, kind.key_name)
    pieces = key.split(":")
    above = [":".join(pieces[:end]) + keys.GENERATOR for end in range(2, len(pieces) + 1)]
    if hidden := Entry.objects.filter(key__in=above, is_hidden=True).first():
        message = f"The key generator '{hidden.key}' was deleted. Save it again to use its keys."
        raise UddiError(Code.E_keyUnavailable, message, kind.key_name)


def _holds_domain(publisher: Organisation, domain: str) -> bool:
    """The first to use a domain holds it, unless another organisation has verified it."""
    if held := Partition.objects.filter(domain=domain).first():
        return held.owner_id == publisher.id
    labels = domain.split(".")
    enclosing = [".".join(labels[start:]) for start in range(len(labels))]
    is_verified = Organisation.objects.filter(domain__in=enclosing).exists()
    if set(enclosing) & set(RESERVED) or (is_verified and publisher.domain not in enclosing):
        return False
    held, _ = Partition.objects.get_or_create(domain=domain, defaults={"owner": publisher})
    return held.owner_id == publisher.id
