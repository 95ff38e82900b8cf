"""Reads credentials from a plain mapping, as a form gives it, or from a YAML file."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from certification.engine.credentials.certificates import read_authorities, read_identity
from certification.engine.credentials.model import (
    ApiKey,
    Basic,
    Credentials,
    OAuth2,
    Signature,
    UsernameToken,
)
from certification.engine.credentials.sections import InvalidCredentials, Keys, Section
from portal.network.messages import HTTP_TOKEN
from portal.network.policy import AddressPolicy, check_url
from registry.descriptions.files.bundle import read_file
from registry.descriptions.files.documents import Mapping, Sequence, read_documents, text_of
from registry.descriptions.problems import Place, SpecificationError

__all__ = ["InvalidCredentials", "load_credentials", "read_credentials"]

AUTHORISING = ("basic", "bearer", "oauth2")
KINDS = (*AUTHORISING, "api_key", "client_certificate", "ca", "username_token", "signature")
IDENTITY = ("certificate", "key", "passphrase")
RESERVED = ("host", "content-length", "content-type", "transfer-encoding", "connection", "cookie")


def read_credentials(
    mapping: Any, *, token_policy: AddressPolicy | None = None, folder: Path | None = None
) -> Credentials:
    """Raises `InvalidCredentials`. A path is read only with a `folder` for it to start from."""
    top = Section(mapping, (), KINDS, folder)
    rivals = [kind for kind in top.values if kind in AUTHORISING]
    if len(rivals) > 1:
        top.refuse(rivals[1], f"'{rivals[0]}' fills the Authorization header already. Keep one.")
    basic = top.section("basic", "username", "password")
    oauth2 = top.section("oauth2", "token_url", "client_id", "client_secret", "scope", "audience")
    client = top.section("client_certificate", *IDENTITY)
    token = top.section("username_token", "username", "password", "password_type", "timestamp")
    signature = top.section("signature", *IDENTITY, "algorithm")
    return Credentials(
        basic=_basic(basic) if basic else None,
        bearer=_bearer(top) if "bearer" in rivals else "",
        oauth2=_oauth2(oauth2, token_policy) if oauth2 else None,
        api_keys=tuple(_api_keys(top, is_authorised=bool(rivals))),
        client_certificate=read_identity(client) if client else None,
        ca=read_authorities(top, "ca") if "ca" in top.values else b"",
        username_token=_username_token(token) if token else None,
        signature=_signature(signature) if signature else None,
    )


def load_credentials(path: Path, token_policy: AddressPolicy | None = None) -> Credentials:
    """Raises `SpecificationError`, with the line."""
    name, content = str(path), read_file(path)
    document = _only_document(name, content)
    try:
        _refuse_repeats(document, ())
        # Every value as it was typed: a password such as +1.50 or null is no number or blank.
        typed = yaml.load(text_of(name, content), yaml.CBaseLoader)
        return read_credentials(typed, token_policy=token_policy, folder=path.parent)
    except InvalidCredentials as error:
        place = Place(name, _line_of(document, error.keys))
        raise SpecificationError.at(place, error.message) from None
    except yaml.YAMLError:
        raise SpecificationError.at(Place(name), "this is not valid YAML.") from None


def _only_document(name: str, content: bytes) -> Any:
    try:
        documents = read_documents(name, content)
    except SpecificationError as error:
        if "alias *" not in (problem := error.problems[0]).message:
            raise
        message = "a value that starts with * must be in quotes."  # the alias is somebody's secret
        raise SpecificationError.at(problem.place, message) from None
    if len(documents) != 1 or not documents[0]:
        message = "this must hold one mapping of credentials, such as 'bearer: TOKEN'."
        raise SpecificationError.at(Place(name), message)
    return documents[0]


def _refuse_repeats(node: Any, keys: Keys) -> None:
    if isinstance(node, Mapping):
        for key in node.repeated:
            raise InvalidCredentials((*keys, key), f"'{key}' is given twice. Remove one.")
        for key, value in node.items():
            _refuse_repeats(value, (*keys, key))
    elif isinstance(node, Sequence):
        for index, value in enumerate(node):
            _refuse_repeats(value, (*keys, index))


def _line_of(node: Any, keys: Keys) -> int:
    line = 1
    for key in keys:
        if isinstance(key, str) and key not in node:
            break
        line, node = node.lines[key], node[key]
    return line


def _basic(section: Section) -> Basic:
    if ":" in (username := section.text("username")):
        section.refuse("username", "a user name for Basic cannot hold a colon.")
    if "password" not in section.values:
        section.refuse("password", "'basic' needs 'password'. Write \"\" if there is none.")
    return Basic(username=username, password=section.text("password", required=False))


def _bearer(top: Section) -> str:
    return re.sub(r"(?i)^bearer +", "", top.text("bearer").strip())


def _oauth2(section: Section, policy: AddressPolicy | None) -> OAuth2:
    try:
        check_url(url := section.text("token_url").strip())
    except ValueError:
        message = "'token_url' must be an http:// or https:// address, without a user name."
        section.refuse("token_url", message)
    return OAuth2(
        token_url=url,
        client_id=section.text("client_id"),
        client_secret=section.text("client_secret"),
        scope=section.text("scope", required=False),
        audience=section.text("audience", required=False),
        policy=policy,
    )


def _api_keys(top: Section, is_authorised: bool) -> Iterator[ApiKey]:
    taken = {("header", "authorization")} if is_authorised else set()
    for section in top.sections("api_key", "in", "name", "value"):
        place: Any = section.choice("in", "header", "query", "cookie")
        name, value = section.text("name").strip(), section.text("value").strip()
        is_reserved = place == "header" and name.lower() in RESERVED
        if is_reserved or not (place == "query" or HTTP_TOKEN.fullmatch(name)):
            section.refuse("name", f"this cannot be the name of a key's {place}.")
        if (place, name.lower()) in taken:
            section.refuse("name", f"another credential fills the {place} '{name}'. Keep one.")
        if place == "cookie" and ";" in value:
            section.refuse("value", "a cookie cannot hold ';'. Give each as a key of its own.")
        taken.add((place, name.lower()))
        yield ApiKey(place=place, name=name, value=value)


def _username_token(section: Section) -> UsernameToken:
    return UsernameToken(
        username=section.text("username"),
        password=section.text("password"),
        digest=section.choice("password_type", "text", "digest") == "digest",
        timestamp=section.choice("timestamp", "true", "false") == "true",
    )


def _signature(section: Section) -> Signature:
    algorithm = section.choice("algorithm", "sha256", "sha512", "sha1")
    return Signature(identity=read_identity(section, signs_xml=True), algorithm=algorithm)
