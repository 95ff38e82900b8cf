"""Operations and their messages, from WSDL or OpenAPI."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Literal

from registry.descriptions.problems import Place, Problem
from registry.descriptions.values.shapes import Record, Shape


@dataclass(eq=False, kw_only=True)
class Operation(ABC):
    """`name` is unique in the interface; `declared_name` is unique only within `group`."""

    name: str
    declared_name: str
    group: str
    place: Place
    documentation: str = ""
    safe: bool = False  # free of side effects
    faults: tuple[str, ...] = ()

    @property
    @abstractmethod
    def request(self) -> Record:
        """The fields that expressions reach as `input`."""

    @property
    @abstractmethod
    def response(self) -> Shape | None:
        """What expressions reach as `result`; None when the answer carries nothing."""

    @property
    def defect(self) -> Problem | None:
        """Why this operation cannot be called, when its part of the interface is broken."""
        return None


@dataclass(eq=False, kw_only=True)
class Interface:
    kind: Literal["wsdl", "openapi"]
    name: str
    file: str
    operations: dict[str, Operation]
    version: str = ""
    documentation: str = ""
    warnings: list[Problem] = field(default_factory=list)

    def lint(self) -> list[Problem]:
        """Every defect and departure from good practice, also those that are slow to find."""
        return list(self.warnings)
