"""The partners of a job. The sandbox calls nobody: it asks the worker to."""

from dataclasses import dataclass, field
from functools import cached_property

from certification.engine.bindings.serving import Heard, Incoming
from certification.engine.bindings.soap.serving import SoapServing
from certification.engine.processes.mocking import headers_of
from certification.engine.processes.partners import Partner, Partners
from portal.network.messages import Request, Response
from portal.sandbox.parent import ask
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.formats.bpel.model import Process
from registry.descriptions.problems import SpecificationError
from registry.descriptions.specification import Specification, read_specification
from registry.specifications.reading import Files


@dataclass
class Link:
    """`files` specify a registered service. Its protocols are used only if it `is_open`."""

    name: str
    params: dict[str, str]
    is_mocked: bool = False
    address: str = ""
    side_effects: bool = False
    files: Files = field(default_factory=list)
    is_open: bool = False

    @cached_property
    def specification(self) -> Specification | None:
        return read_specification(Bundle(self.files)) if self.files else None

    @property
    def partner(self) -> Partner:
        known = self.specification if self.is_open else None
        steering = known if known and known.protocols else None
        return Partner(self.address, self.is_mocked, steering, self.params)

    def admits(self, request: Request) -> bool:
        """By the provider's own interface, since a process's files may call anything anything."""
        if self.side_effects or not self.specification:
            return self.side_effects
        incoming = Incoming("POST", "/", headers_of(request), request.body or b"")
        heard = SoapServing(self.specification.interface).read(incoming)
        return isinstance(heard, Heard) and heard.responder.operation.safe and not heard.breach


def partners_of(process: Process, links: list[Link]) -> Partners:
    def send(request: Request) -> Response:
        for link in (e for e in links if e.address == request.url and not e.admits(request)):
            raise SpecificationError.at(
                None,
                f"A call to '{link.name}' was not sent: it may have side effects, which the "
                "provider does not allow at that endpoint. Mock or isolate this partner.",
            )
        response: Response = ask(request)
        return response

    return Partners(process, {each.name: each.partner for each in links}, send)
