"""What a specification demands, in its author's words, and the profiles that group that."""

from dataclasses import dataclass

from registry.descriptions.model.suite import Level
from registry.descriptions.problems import Place


@dataclass(frozen=True)
class Requirement:
    """`operations` are those that it asks a service to offer."""

    place: Place
    id: str
    level: Level
    text: str
    operations: tuple[str, ...]


@dataclass(frozen=True)
class Profile:
    place: Place
    name: str
    description: str
    requirements: tuple[str, ...]
