"""The kinds of credentials. Each is plain and picklable, and its repr holds no secret."""

from dataclasses import dataclass, field
from typing import Literal

from portal.network.policy import AddressPolicy


@dataclass(frozen=True, kw_only=True)
class Basic:
    username: str = field(repr=False)  # some services take a key here, with no password
    password: str = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class ApiKey:
    place: Literal["header", "query", "cookie"]
    name: str
    value: str = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class OAuth2:
    """The client credentials grant. Without a `policy`, the token URL is under the run's own."""

    token_url: str = field(repr=False)
    client_id: str
    client_secret: str = field(repr=False)
    scope: str = ""
    audience: str = ""
    policy: AddressPolicy | None = None


@dataclass(frozen=True, kw_only=True)
class Identity:
    """A certificate followed by its chain, and its unencrypted key, both as PEM."""

    certificate: bytes = field(repr=False)
    key: bytes = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class UsernameToken:
    username: str
    password: str = field(repr=False)
    digest: bool = False
    timestamp: bool = True


@dataclass(frozen=True, kw_only=True)
class Signature:
    identity: Identity
    algorithm: str = "sha256"


@dataclass(frozen=True, kw_only=True)
class Credentials:
    """Any mix, but only one of `basic`, `bearer` and `oauth2`."""

    basic: Basic | None = None
    bearer: str = field(default="", repr=False)
    api_keys: tuple[ApiKey, ...] = ()
    oauth2: OAuth2 | None = None
    client_certificate: Identity | None = None
    ca: bytes = field(default=b"", repr=False)
    username_token: UsernameToken | None = None
    signature: Signature | None = None


class CredentialError(Exception):
    """A request cannot be given its credentials. The message says why."""
