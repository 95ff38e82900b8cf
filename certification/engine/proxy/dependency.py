"""A service that the one under audition calls."""

from collections.abc import Callable
from dataclasses import dataclass

from certification.engine.bindings.serving import Incoming, Reply
from registry.descriptions.files.bundle import Bundle

# Gives the real dependency's answer, or why there is none.
Forward = Callable[[Incoming], Reply | str]


@dataclass(frozen=True, kw_only=True)
class Dependency:
    """Without `forward`, its mock answers every call."""

    name: str
    bundle: Bundle
    address: str  # of its proxy
    forward: Forward | None = None
    takes_side_effects: bool = False  # `forward` leads to a test endpoint
    is_private: bool = False  # its files are not the caller's to read
    aliases: frozenset[str] = frozenset()
    recalled: frozenset[str] = frozenset()  # the `memories` of its proxy in earlier runs
