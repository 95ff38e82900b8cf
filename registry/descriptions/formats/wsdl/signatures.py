"""Reads what a SOAP binding makes of one operation of its port type."""

from dataclasses import dataclass
from functools import cache

from registry.descriptions.files.xml import namespace_of, qualified
from registry.descriptions.formats.wsdl.definitions import Definitions
from registry.descriptions.formats.wsdl.messages import Message, Part
from registry.descriptions.formats.wsdl.model import Signature, SoapVersion, WsdlBinding
from registry.descriptions.formats.wsdl.policies import attribute_named
from registry.descriptions.formats.xsd.nodes import Node
from registry.descriptions.formats.xsd.standard import ADDRESSING, ADDRESSING_2004
from registry.descriptions.formats.xsd.types import Types
from registry.descriptions.problems import Problem, did_you_mean

VERSIONS: dict[str, SoapVersion] = {
    "http://schemas.xmlsoap.org/wsdl/soap/": "1.1",
    "http://schemas.xmlsoap.org/wsdl/soap12/": "1.2",
}
MIME_CONTENT = "{http://schemas.xmlsoap.org/wsdl/mime/}content"
# These headers are written from the binding and the credentials, never from generated values.
SECURITY = "http://docs.oasis-open.org/wss/2004/01/oasis-200401-wss-wssecurity-secext-1.0.xsd"
PLUMBING = (ADDRESSING, ADDRESSING_2004, SECURITY)


def soap_nodes(node: Node | None, *kinds: str) -> list[Node]:
    """The SOAP extensions of these kinds, at any depth below a node."""
    return list(node.descendants(*_soap_tags(kinds))) if node else []


@cache
def _soap_tags(kinds: tuple[str, ...]) -> list[str]:
    return [qualified(namespace, kind) for namespace in VERSIONS for kind in kinds]


def soap_attribute(node: Node | None, kind: str, attribute: str) -> str:
    return next((each.get(attribute) for each in soap_nodes(node, kind)), "")


@dataclass
class SignatureReader:
    """Where `bound` is None the WSDL has no binding, and the parts decide the style."""

    definitions: Definitions
    types: Types
    binding: WsdlBinding
    declared: Node
    bound: Node | None
    style: str
    flaw: Problem | None = None
    addressing: str = ""

    def read(self) -> Signature:
        request, response = self.declared.child("input"), self.declared.child("output")
        assert request is not None
        self.style = soap_attribute(self.bound, "operation", "style") or self.style
        if self.bound is None and any(part.type_name for part in self._needed_parts(request)):
            self.style = "rpc"
        soap_action = soap_attribute(self.bound, "operation", "soapAction")
        message = self._message(request, "")
        return Signature(
            name=message.name,
            binding=self.binding,
            input=message,
            output=self._message(response, "Response") if response else None,
            faults={each.name: self._parts(each, "") for each in self.declared.children("fault")},
            soap_action=soap_action,
            addressing=self.binding.addressing or self.addressing,
            addressing_action=(
                attribute_named(request, "Action") or soap_action or self._default_action(request)
            ),
            flaw=self.flaw,
        )

    def _message(self, declared: Node, suffix: str) -> Message:
        bound = self.bound.child(declared.kind) if self.bound else None
        body = next(iter(soap_nodes(bound, "body")), None)
        parts = self._needed_parts(declared)
        headers = [part for each in soap_nodes(bound, "header") for part in self._header(each)]
        attachments = {
            each.get("part"): each.get("type")
            for each in (bound.descendants(MIME_CONTENT) if bound else ())
            if any(part.name == each.get("part") for part in parts)
        }
        if body and body.element.get("parts") is not None:
            parts = self._listed(body, parts)
        else:
            parts = [each for each in parts if each not in headers and each.name not in attachments]
        for namespace in (namespace_of(part.element) for part in headers):
            if namespace in (ADDRESSING, ADDRESSING_2004):
                self.addressing = namespace
        namespace = (body and body.get("namespace")) or self.declared.source.namespace
        return Message(
            types=self.types,
            name=declared.name or declared.get("message").rpartition(":")[2],
            wrapper=qualified(namespace, self.declared.name + suffix) * (self.style == "rpc"),
            names_namespace=bool(body and body.get("namespace")),
            encoded=body is not None and body.get("use") == "encoded",
            parts=parts,
            declared_headers=[
                each for each in headers if namespace_of(each.element) not in PLUMBING
            ],
            attachments=attachments,
        )

    def _needed_parts(self, user: Node) -> list[Part]:
        message = self.definitions.find("message", user, "message")
        if isinstance(message, Problem):
            self.flaw = self.flaw or message
            return []
        return [Part.read(each) for each in message.children("part")]

    def _parts(self, user: Node, consequence: str) -> list[Part]:
        """Those of a header's or a fault's message, without which the operation still works."""
        message = self.definitions.find("message", user, "message")
        if isinstance(message, Problem):
            self.definitions.warnings.append(user.problem(message.message + consequence))
            return []
        return [Part.read(each) for each in message.children("part")]

    def _header(self, header: Node) -> list[Part]:
        consequence = " This header is left out."
        parts = self._parts(header, consequence)
        chosen = [part for part in parts if part.name == header.get("part")]
        if parts and not chosen:
            problem = _no_part(header, header.get("part"), parts)
            self.definitions.warnings.append(header.problem(problem.message + consequence))
        return chosen

    def _listed(self, body: Node, parts: list[Part]) -> list[Part]:
        names = body.get("parts").split()
        for name in names:
            if all(part.name != name for part in parts):
                self.flaw = self.flaw or _no_part(body, name, parts)
        return [part for part in parts if part.name in names]

    def _default_action(self, request: Node) -> str:
        namespace = self.declared.source.namespace
        port_type = next(self.declared.element.iterancestors()).get("name", "")
        name = request.name or self.declared.name + "Request" * bool(self.declared.child("output"))
        separator = ":" if namespace.startswith("urn:") else "/"
        return separator.join((namespace.removesuffix("/"), port_type, name))


def _no_part(user: Node, name: str, parts: list[Part]) -> Problem:
    advice = did_you_mean(name, (part.name for part in parts))
    return user.problem(f"the message has no part '{name}'.{advice}")
