"""Reads from names what an operation does, which fields are identifiers, and of what."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile

from registry.descriptions.model.interface import Operation

WORD = re.compile(r"[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+|[^\W\d_a-zA-Z]+")
ID_WORDS = ("id", "uuid", "guid", "sid", "identifier", "key", "token", "handle")
# These name a thing only after its noun: `accountNumber`, but not `phoneNumber`.
LABEL_WORDS = ("number", "no", "code", "ref", "reference", "name", "slug")
# These name a thing all by themselves, so an example of one may be somebody's.
NATURAL_KEYS = frozenset({"sku", "isbn", "ean", "gtin", "iban", "vin", "username", "login", "slug"})
WRAPPERS = frozenset(
    {"data", "item", "result", "return", "response", "request", "content", "body", "payload"}
    | {"arg", "param", "parameter", "input", "output", "resource", "array"}
)
PREPOSITIONS = frozenset({"by", "to", "for", "from", "in", "of", "with"})
# In both, the surest come first.
CREATING = (
    "create",
    "insert",
    "new",
    "register",
    "add",
    "open",
    "place",
    "upload",
    "submit",
    "start",
)
REMOVING = ("DELETE", "delete", "remove", "destroy", "drop", "unregister", "cancel", "close")
WIPING = frozenset({*REMOVING, "purge", "clear", "reset", "wipe", "erase", "truncate", "flush"})
CHANGING = WIPING | {"PUT", "PATCH", "update", "modify", "edit", "set", "change", "rename"}
SEARCHING = frozenset({"search", "query", "find", "lookup", "filter", "login"})
READING = SEARCHING | {"get", "list", "is", "count"}
INERT = READING | (
    {"calculate", "compute", "convert", "subtract", "multiply", "divide", "estimate", "echo"}
    | {"check", "validate", "verify", "describe", "read", "fetch", "retrieve", "preview"}
)
DRASTIC = frozenset(
    {"shutdown", "shut", "restart", "reboot", "halt", "stop", "kill", "terminate", "abort", "pause"}
    | {"merge", "archive", "ban", "block", "suspend", "freeze", "disable", "deactivate", "revoke"}
    | {"expire", "evict", "invalidate", "prune", "cleanup", "discard", "trash", "void", "anonymize"}
    | {"restore", "rollback", "revert", "overwrite", "migrate", "reindex", "rebuild", "reload"}
    | {"deploy", "undeploy", "uninstall", "upgrade", "rotate", "drain", "failover", "poweroff"}
)


@lru_cache(maxsize=8192)
def words(name: str) -> tuple[str, ...]:
    return tuple(_singular(word.lower()) for word in WORD.findall(name))


def segments(operation: Operation) -> tuple[str, ...]:
    """The parts of a REST operation's path; none for SOAP."""
    return tuple(each for each in getattr(operation, "path", "").split("/") if each)


def route(operation: Operation) -> tuple[str, ...]:
    """The same for `/pets/{id}` and `/pets/{name}`."""
    return tuple("{}" if "{" in each else each for each in segments(operation))


def in_path(operation: Operation) -> tuple[str, ...]:
    return getattr(operation, "path_parameters", ())


def successes(operation: Operation) -> set[str]:
    """The statuses declared. Some generators add an empty 201 to every 200, which says nothing."""
    replies = getattr(operation, "replies", {})
    is_filler = {"200", "201"} <= replies.keys() and (
        replies["200"].content and not replies["201"].content
    )
    return {"200"} if is_filler else {"200", "201"}.intersection(replies)


def position(operation: Operation, parameter: str) -> int:
    """The index of the segment that holds a path parameter."""
    parts = segments(operation)
    return next((i for i, each in enumerate(parts) if f"{{{parameter}}}" in each), len(parts) - 1)


def verb(operation: Operation) -> str:
    """An HTTP method in capitals, or a word of the name. `POST /pets/purge` purges."""
    if method := getattr(operation, "method", ""):
        last = words("".join(route(operation)[-1:]))[:1]
        return last[0] if method == "POST" and last and last[0] in CHANGING else method
    return next(_verbs(words(operation.declared_name)), "")


def is_command(operation: Operation) -> bool:
    """`POST /admin/restart` is one, whatever status it declares. `POST /archives` is not."""
    last = WORD.findall("".join(route(operation)[-1:]))[-1:]
    return any(word.lower() in DRASTIC for word in last)


def is_drastic(operation: Operation) -> bool:
    """Whether its name speaks of harm to things, or to the service itself."""
    named = (word for each in _namings(operation) for word in each)
    return is_command(operation) or not (is_inert(operation) or DRASTIC.isdisjoint(named))


def is_inert(operation: Operation) -> bool:
    """Whether its name says that it only reads or calculates, though nothing vouches for that."""
    namings = _namings(operation)
    is_mixed = any("and" in each for each in namings) or verb(operation) in CHANGING
    return not is_mixed and any(each[0] in INERT for each in namings)


def noun(operation: Operation, parameter: str | None = None) -> str:
    """What the operation is about; for REST, the last plain segment before the `parameter`."""
    if parts := segments(operation):
        parts = parts[: position(operation, parameter)] if parameter else parts
        return "".join(words(next((each for each in reversed(parts) if "{" not in each), "")))
    named = takewhile(lambda word: word not in PREPOSITIONS, words(operation.declared_name))
    doing = verb(operation)
    return "".join(word for word in named if word not in (doing, "new"))


def held_in(name: str, holder: str) -> str:
    """`data`, `addPetResult` and `newPet` hold the same thing as what is around them."""
    named = words(name)
    is_wrapper = not named or named[-1] in WRAPPERS or named == ("new", holder)
    if is_wrapper:
        return holder
    return ("".join(named[:-1]) or holder) if is_reference(name) else "".join(named)


def is_reference(name: str) -> bool:
    """Whether a record of this name, such as `customerHandle`, only points at a thing."""
    return not {"ref", "reference", *ID_WORDS}.isdisjoint(words(name)[-1:])


def _namings(operation: Operation) -> list[tuple[str, ...]]:
    """The words of its name, and of its path's last segment."""
    both = (operation.declared_name, "".join(route(operation)[-1:]))
    return [named for each in both if (named := words(each))]


def _verbs(named: tuple[str, ...]) -> Iterator[str]:
    """`deletePet`, `petDelete` and `bulkDeletePets` all delete; `getOpenOrders` only gets."""
    if named and named[0] not in READING:
        yield from (word for word in named if word in CHANGING or word in CREATING)
    yield from named[:1]


def _singular(word: str) -> str:
    if word.endswith("ies"):
        return f"{word[:-3]}y"
    if word.endswith(("sses", "xes", "ches", "shes")):
        return word[:-2]
    return word if word.endswith(("ss", "us")) else word.removesuffix("s")
