"""What stands at the other end of each partner link: nothing, a mock, or the live service."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from certification.engine.processes.running.deployment import PLACEHOLDER
from certification.engine.processes.running.instance import Call
from portal.network.client import fetch
from portal.network.messages import Request, Response
from portal.network.policy import PUBLIC, AddressPolicy
from registry.descriptions.checking.references import References
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.formats.bpel.model import Process
from registry.descriptions.formats.native.protocols import read_protocol
from registry.descriptions.formats.recognition import recognise
from registry.descriptions.problems import SpecificationError, did_you_mean
from registry.descriptions.specification import Specification
from registry.descriptions.wording import series

Send = Callable[[Request], Response]


@dataclass(frozen=True)
class Partner:
    """Isolated, unless it has an `address` that the user gave or `is_mocked`.

    The protocols of its `specification` judge the calls to it, and steer its mock.
    """

    address: str = ""
    is_mocked: bool = False
    specification: Specification | None = None
    params: Mapping[str, str] = field(default_factory=dict)

    @property
    def is_isolated(self) -> bool:
        return not (self.address or self.is_mocked)


def sender(policy: AddressPolicy = PUBLIC, timeout: float = 30) -> Send:
    return lambda request: fetch(request, policy, timeout)


@dataclass(eq=False)
class Partners:
    """Those that are not `given` are isolated. Every live call leaves through `send`."""

    process: Process
    given: Mapping[str, Partner] = field(default_factory=dict)
    send: Send = field(default_factory=sender)

    def __post_init__(self) -> None:
        known = [each.name for each in self.process.links if each.partner]
        for name in self.given:
            if name not in known:
                hint = did_you_mean(name, known) or f" It calls {series(known) or 'nobody'}."
                raise SpecificationError.at(None, f"The process calls no partner '{name}'.{hint}")

    def __getitem__(self, link: str) -> Partner:
        return self.given.get(link, Partner())

    @property
    def addresses(self) -> dict[str, str]:
        return {name: each.address for name, each in self.given.items() if each.address}

    @property
    def are_isolated(self) -> bool:
        return all(each.is_isolated for each in self.given.values())

    def link_for(self, call: Call) -> str | None:
        """Whose partner a call is for. None if the process assigned an address of its own."""
        if not call.address:
            return call.invoke.request.link.name
        if call.address.startswith(PLACEHOLDER):
            return call.address.removeprefix(PLACEHOLDER)
        return next((name for name, at in self.addresses.items() if at == call.address), None)

    def specification(self, link: str) -> Specification | None:
        return self[link].specification or self._own_specifications.get(link)

    @cached_property
    def _own_specifications(self) -> dict[str, Specification]:
        """Each port type, with the protocols among the process's files that fit it."""
        catalogue = self.process.catalogue
        documents = recognise(_without_xml(catalogue.bundle)).of_kind("protocol")
        protocols = [read_protocol(name, document) for name, document in documents]
        found = {}
        for link in self.process.links:
            if link.partner:
                interface = catalogue.interface(link.partner)
                own = [e for e in protocols if set(e.operations) <= interface.operations.keys()]
                references = References(interface)
                for protocol in own:
                    references.check_protocol(protocol)
                if references.problems:
                    raise SpecificationError(*references.problems)
                found[link.name] = Specification(
                    interface=interface,
                    protocols=own,
                    suites=[],
                    name=link.name,
                    params=references.params,
                )
        for protocol in protocols:
            if not any(protocol in each.protocols for each in found.values()):
                message = "no partner of the process has all the operations of this protocol."
                raise SpecificationError.at(protocol.place, message)
        return found


def _without_xml(bundle: Bundle) -> Bundle:
    names = (each for each in bundle.given if each.endswith((".yaml", ".yml", ".json")))
    return Bundle((name, bundle.files[name]) for name in names)
