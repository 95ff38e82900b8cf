"""A testing facet: the suites and QoS assertions that are published with a service."""

from dataclasses import dataclass, field

from registry.descriptions.formats.agreements.model import Agreement


@dataclass(kw_only=True)
class FacetSuite:
    """`text` is the suite as native YAML."""

    name: str
    text: str
    owner: str = ""
    strategy: str = ""
    tool: str = ""
    coverage: str = ""


@dataclass(kw_only=True)
class Facet:
    name: str
    owner: str = ""
    created: str = ""
    service: str = ""
    release: str = ""
    suites: list[FacetSuite] = field(default_factory=list)
    assertions: list[Agreement] = field(default_factory=list)
    # The owner, strategy, tool and coverage of assertions, by their place in that list.
    assertion_facts: dict[int, dict[str, str]] = field(default_factory=dict)
