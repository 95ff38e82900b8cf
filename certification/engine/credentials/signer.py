"""Puts a run's credentials on its requests, and keeps them out of its events."""

from collections.abc import Callable
from dataclasses import replace
from urllib.parse import quote, unquote_plus

from certification.engine.credentials.masking import SHORT, Mask
from certification.engine.credentials.model import CredentialError, Credentials
from certification.engine.credentials.tokens import Tokens, basic_value
from certification.engine.events import Event
from certification.engine.options import Options
from portal.network.messages import Request, Tls
from portal.network.policy import origin_of
from registry.descriptions.model.interface import Operation
from registry.descriptions.values.paths import Path

__all__ = ["CredentialError", "Signer"]

AUTHORIZATION = ("header", "Authorization")


class Signer:
    """`is_active` says whether requests need `sign`. `tls` is for the client that sends them."""

    def __init__(self, options: Options) -> None:
        self._given = given = options.credentials or Credentials()
        self._endpoint = options.endpoint
        self._mask = Mask(
            [*_secrets(given), *(v for v in options.params.values() if len(v) >= SHORT)]
        )
        self.tls = _tls(given)
        self._tokens = given.oauth2 and Tokens(given.oauth2, options, self.tls, self._mask)
        self._secure = _message_security(given)
        self._values: dict[tuple[str, str], str] = {
            (key.place, key.name): key.value for key in given.api_keys
        }
        if basic := given.basic:
            self._values[AUTHORIZATION] = f"Basic {basic_value(basic.username, basic.password)}"
        elif given.bearer or given.oauth2:
            self._values[AUTHORIZATION] = f"Bearer {given.bearer}"
        self.is_active = bool(self._values or self._secure)

    @property
    def secrets(self) -> list[str]:
        return self._mask.secrets

    def conceal(self, secret: str) -> None:
        self._mask.add(secret)

    def masked_text(self, text: str) -> str:
        return self._mask.text(text)

    def sign(self, request: Request) -> Request:
        request = self.authorise(request)
        return self._secure(request) if self._secure else request

    def authorise(self, request: Request) -> Request:
        """Adds only what HTTP itself carries, in place of any input of the same name."""
        if origin_of(request.url) != origin_of(self._endpoint):
            raise CredentialError(f"The credentials are for {self._endpoint}, not {request.url}.")
        if self._tokens:
            self._values[AUTHORIZATION] = f"Bearer {self._tokens.current()}"
        for (place, name), value in self._values.items():
            request = PLACERS[place](request, name, value)
        return request

    def rejected(self) -> None:
        """The service answered 401."""
        if self._tokens:
            self._tokens.rejected()

    def masked(self, event: Event) -> Event:
        return self._mask.report(event)

    def supplied(self, operation: Operation) -> list[Path]:
        """The inputs that `sign` overwrites. A flaw in one of them would never be sent."""
        if not self._values:
            return []
        from registry.descriptions.formats.openapi.operation import RestOperation

        parameters = operation.inputs.parameters if isinstance(operation, RestOperation) else {}
        taken = {_folded(*each) for each in self._values}
        return [(field,) for field, p in parameters.items() if _folded(p.location, p.name) in taken]


def _folded(place: str, name: str) -> tuple[str, str]:
    return place, name.lower() if place == "header" else name


def _secrets(given: Credentials) -> list[str]:
    secrets = [given.bearer, *(key.value for key in given.api_keys)]
    if basic := given.basic:
        secrets += [basic.password or basic.username, basic_value(basic.username, basic.password)]
    if given.oauth2:
        secrets.append(given.oauth2.client_secret)
    if given.username_token:
        secrets.append(given.username_token.password)
    return secrets


def _tls(given: Credentials) -> Tls | None:
    if identity := given.client_certificate:
        return Tls(identity.certificate, identity.key, given.ca)
    return Tls(ca=given.ca) if given.ca else None


def _message_security(given: Credentials) -> Callable[[Request], Request] | None:
    if not (given.username_token or given.signature):
        return None
    from certification.engine.credentials.ws_security import Security

    return Security(given.username_token, given.signature).secured


def _with_header(request: Request, name: str, value: str) -> Request:
    others = (each for each in request.headers if not each.lower().startswith(f"{name.lower()}:"))
    return replace(request, headers=(*others, f"{name}: {value}"))


def _with_cookie(request: Request, name: str, value: str) -> Request:
    pairs = request.header_pairs
    cookies = (c for key, text in pairs if key.lower() == "cookie" for c in text.split("; "))
    others = (each for each in cookies if each.partition("=")[0] != name)
    return _with_header(request, "Cookie", "; ".join((*others, f"{name}={value}")))


def _with_query(request: Request, name: str, value: str) -> Request:
    base, _, query = request.url.partition("#")[0].partition("?")
    others = (p for p in query.split("&") if p and unquote_plus(p.partition("=")[0]) != name)
    own = f"{quote(name, safe='')}={quote(value, safe='')}"
    return replace(request, url=f"{base}?{'&'.join((*others, own))}")


PLACERS = {"header": _with_header, "cookie": _with_cookie, "query": _with_query}
