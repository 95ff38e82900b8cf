"""Keeps secrets out of a recording, by making parameters or credentials of them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from certification.engine.conversations.turns import Turn
from certification.engine.credentials.masking import SHORT
from certification.engine.credentials.model import ApiKey
from certification.engine.credentials.signer import Signer
from certification.engine.identifiers.fields import field_name, scalars
from certification.engine.options import Options
from certification.engine.recording.drafting import source_of
from certification.engine.recording.takes import Take
from certification.engine.recording.unstable_fields import SECRET_NAME
from certification.engine.reproducers.links import uses_of
from registry.descriptions.expressions.nodes import Scope, value_or_null
from registry.descriptions.formats.soapui import passwords
from registry.descriptions.specification import Specification
from registry.descriptions.values.paths import Path
from registry.descriptions.wording import series

# Other headers are the connection's, the binding's, or different on each call.
KEPT_HEADER = re.compile(
    r"accept-language|x-(?!.*(request|trace|correlation|forwarded|real-ip|b3))[\w-]+"
)


def secrets_of_specification(specification: Specification, options: Options) -> dict[str, str]:
    """The passwords that its own files spell out. A recording may travel further than they do."""
    protocols = specification.protocols
    cases = specification.cases
    steps = [*(s for each in protocols for s in each.setup), *(s for c in cases for s in c.steps)]
    given = [*specification.inputs.values(), *(each.inputs for each in steps)]
    given += [*(p.inputs for p in protocols), *(t.inputs for p in protocols for t in p.transitions)]
    names = {value: name for case in cases for name, value in case.secrets.items()}
    for path, node in (each for inputs in given for each in inputs.items()):
        for inner, text in scalars(None if node.references else value_or_null(node, Scope()), path):
            if passwords.SECRET_NAME.search(field_name(inner)) and len(text) >= SHORT:
                names.setdefault(text, field_name(inner))
    return _as_parameters(names, options.params)


def secrets_of_client(
    takes: list[Take], options: Options
) -> tuple[dict[str, str], tuple[ApiKey, ...]]:
    """Gives the takes their headers. The secrets that no answer gave are parameters, but for a
    header that is the same throughout: that is the caller's credentials."""
    names: dict[str, str] = {}  # by value
    in_headers: defaultdict[str, set[str]] = defaultdict(set)
    masked = Signer(options).masked_text
    for take in takes:
        for index, used in enumerate(uses_of(take.turns, any_value=True)):
            for path, text in scalars(take.turns[index].intent.inputs):
                if path not in used and (_is_secret(path, text) or masked(text) != text):
                    names.setdefault(text, field_name(path))
            take.headers[index] = _headers(take.turns[index])
            for name, value in take.headers[index].items():
                is_secret = SECRET_NAME.search(name) or masked(value) != value
                if is_secret and not source_of(value.rpartition(" ")[2], take.turns[:index]):
                    in_headers[name].add(value)
    constant = {name: min(values) for name, values in in_headers.items() if len(values) == 1}
    for name in in_headers.keys() - constant.keys():
        names |= dict.fromkeys(sorted(in_headers[name]), name)
    for take in takes:
        for index, headers in take.headers.items():
            take.headers[index] = {k: v for k, v in headers.items() if constant.get(k) != v}
    keys = (ApiKey(place="header", name=name, value=value) for name, value in constant.items())
    return _as_parameters(names, options.params), tuple(keys)


def note_on(credentials: tuple[ApiKey, ...]) -> Iterator[str]:
    if credentials:
        headers = series(each.name for each in credentials)
        yield f"The client sent {headers}, which is not in the file. Give a run credentials."


def _is_secret(path: Path, text: str) -> bool:
    """A `pin` may be short, and a short `passwordLength` is no secret."""
    found = SECRET_NAME.search(name := field_name(path))
    return bool(found and text and (len(text) >= SHORT or found.end() == len(name)))


def _headers(turn: Turn) -> dict[str, str]:
    own = {name.lower() for name in turn.intent.inputs}
    return {
        name.title(): value
        for name, value in turn.request.header_pairs
        if name not in own and re.fullmatch(r"[a-z0-9_-]+", name)
        if KEPT_HEADER.fullmatch(name) or SECRET_NAME.search(name)
    }


def _as_parameters(names: dict[str, str], given: Mapping[str, str]) -> dict[str, str]:
    secrets: dict[str, str] = {}
    for value, wanted in names.items():
        if value not in given.values():
            name = re.sub(r"\W", "_", wanted).lower() or "secret"
            is_taken = name in secrets or name in given
            secrets[f"{name}_{len(secrets) + 1}" if is_taken else name] = value
    return secrets
