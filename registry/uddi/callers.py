"""Who is calling, what they may see, and the security API."""

import secrets
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from portal.accounts.models import Organisation, User
from portal.accounts.tokens import bearer_by_id, bearer_of, digest_of
from registry.services.proxies import PREFIX, holder_of, under_audition
from registry.uddi.keys import is_assigned
from registry.uddi.models import AuthToken, Entry, Kind
from registry.uddi.wire.elements import Element, U, name_of, text, texts
from registry.uddi.wire.errors import Code, UddiError

LASTS = timedelta(hours=24)
REMEMBERED = timedelta(days=7)  # after its end, so that it is called expired and not unknown


@dataclass(frozen=True)
class Caller:
    user: User | None = None
    auditioned: UUID | None = None  # the service under audition whose credential it showed

    @property
    def organisation(self) -> Organisation | None:
        return self.user.organisation if self.user else None

    def owns(self, entry: Entry) -> bool:
        return self.organisation is not None and entry.owner_id == self.organisation.id

    def sees(self, through: str = "") -> Q:
        """The condition on an entry, or on the entry that the path leads to."""
        public = Q(**{f"{through}is_public": True})
        return public | Q(**{f"{through}owner": self.organisation}) if self.user else public

    def entries(self, kind: Kind | None = None) -> QuerySet[Entry]:
        """Where every inquiry starts."""
        return Entry.objects.filter(self.sees(), Q(kind=kind) if kind else Q())

    def entries_at(self, kind: Kind | None, keys: list[str]) -> list[Entry]:
        """In the order of the keys. What is pending for another is as good as absent."""
        found = {each.key: each for each in self.entries(kind).filter(key__in=keys)}
        for key in keys:
            if key not in found:
                message = f"No {kind or 'entity'} has the key '{key}'."
                raise UddiError(Code.E_invalidKeyPassed, message, kind.key_name if kind else "")
        return [found[key] for key in keys]

    def check_references(self, call: Element) -> None:
        """A tModel with a chosen key may live in another registry. One of ours must be here."""
        named = {each.get("tModelKey", "") for each in call.iter() if name_of(each) != "tModel"}
        named.update(texts(call, ".//tModelBag/tModelKey"))
        self.entries_at(Kind.TMODEL, sorted(filter(is_assigned, named)))


def caller_of(call: Element) -> Caller:
    if not (secret := text(call, "authInfo")):
        return Caller()
    if secret.startswith(PREFIX) and (holder := holder_of(secret)):
        return Caller(auditioned=under_audition(holder))
    if not (given := AuthToken.objects.filter(digest=digest_of(secret)).first()):
        raise UddiError(Code.E_authTokenRequired, "This authInfo is unknown. Call get_authToken.")
    if given.expires_at <= timezone.now() or not (user := bearer_by_id(given.token_id)):
        raise UddiError(Code.E_authTokenExpired, "This authInfo has expired. Call get_authToken.")
    return Caller(user)


def get_auth_token(call: Element) -> Element:
    """A password is never enough, since it would get round two-factor sign-in."""
    cred = call.get("cred", "").strip()
    if cred.startswith(PREFIX) and holder_of(cred):
        return U.authToken(U.authInfo(cred))
    user = bearer_of(cred)
    if not (user and user.token and call.get("userID", "").lower() in ("", user.email.lower())):
        message = (
            "Give your e-mail address as userID, and as cred an API token from your account's "
            "page. A password is not accepted."
        )
        raise UddiError(Code.E_unknownUser, message)
    now, secret = timezone.now(), f"authtoken:{secrets.token_urlsafe(32)}"
    AuthToken.objects.filter(expires_at__lt=now - REMEMBERED).delete()
    AuthToken.objects.create(digest=digest_of(secret), token=user.token, expires_at=now + LASTS)
    return U.authToken(U.authInfo(secret))


def discard_auth_token(call: Element) -> None:
    if holder_of(text(call, "authInfo")):
        return  # an audition credential is its own authInfo, and is revoked on its service's page
    if not AuthToken.objects.filter(digest=digest_of(text(call, "authInfo"))).delete()[0]:
        raise UddiError(Code.E_authTokenRequired, "This authInfo is unknown, or already discarded.")
