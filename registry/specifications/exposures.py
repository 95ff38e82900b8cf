"""Secrets that are spelt out in files, and would become public with them. Needs no Django."""

import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import parse_qsl

from registry.descriptions.expressions.nodes import Scope, value_or_null
from registry.descriptions.formats.soapui.passwords import SECRET_NAME, WORDS
from registry.descriptions.formats.wsdl.model import WsdlInterface
from registry.descriptions.specification import Specification
from registry.descriptions.values.paths import path_text

SHORTEST = 8  # below this it is more likely a test's wrong password, or a name
KEY_IN_QUERY = re.compile(rf"{WORDS}|(key|token|code|sig|signature|auth)$", re.IGNORECASE)
SECRET_CREDENTIALS = ("bearer", "password", "value", "client_secret", "passphrase")


def exposures_of(specification: Specification) -> list[str]:
    """Each says where one is and what to do, and never repeats it."""
    return list(dict.fromkeys([*_in_addresses(specification), *_in_inputs(specification)]))


def repeats_in(
    files: list[tuple[str, bytes]], credentials: Mapping[str, Any], *endpoints: str
) -> list[str]:
    """Of what the provider has given as a secret, under whatever name a file has it."""
    keys = [value for each in endpoints for _, value in keys_in(each)]
    secrets = [each for each in (*_leaves(credentials), *keys) if len(each) >= SHORTEST]
    return [
        f"{name} holds one of this service's credentials or keys. Take it out."
        for name, content in files
        if any(each.encode() in content for each in secrets)
    ]


def _in_addresses(specification: Specification) -> Iterator[str]:
    interface = specification.interface
    for binding in interface.bindings if isinstance(interface, WsdlInterface) else ():
        for port, address in binding.ports.items():
            where = f"The WSDL's address of the port {port}"
            if re.match(r"\w+://[^/?#:]*:[^/?#]+@", address):
                yield f"{where} holds a password. Take it out, and give it as a credential."
            for name, _ in keys_in(address):
                yield f"{where} holds '{name}'. Take it out, and give it as an API key."


def _in_inputs(specification: Specification) -> Iterator[str]:
    """Those of `audition.yaml` are withheld from others anyway."""
    protocols = specification.protocols
    holders: list[Any] = [*protocols, *(e for p in protocols for e in (*p.transitions, *p.setup))]
    holders += (step for s in specification.suites for case in s.cases for step in case.steps)
    for holder in holders:
        for path, node in holder.inputs.items():
            value = None if node.references else value_or_null(node, Scope())
            is_long = isinstance(value, str) and len(value) >= SHORTEST
            if is_long and SECRET_NAME.search(str(path[-1])):
                field = path_text(path)
                yield f"{holder.place}: '{field}' is spelt out. Make it a parameter (=params.x)."


def keys_in(address: str) -> list[tuple[str, str]]:
    pairs = parse_qsl(address.partition("?")[2])
    return [(name, e) for name, e in pairs if KEY_IN_QUERY.search(name) and len(e) >= SHORTEST]


def _leaves(value: Any, name: str = "") -> Iterator[str]:
    if isinstance(value, Mapping):
        for key, each in value.items():
            yield from _leaves(each, key)
    elif isinstance(value, list):
        for each in value:
            yield from _leaves(each, name)
    elif name in SECRET_CREDENTIALS:
        yield str(value)
