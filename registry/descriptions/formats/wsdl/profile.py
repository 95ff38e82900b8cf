"""The rules of WS-I Basic Profile 1.1 that a WSDL can break."""

import re
from collections import Counter
from collections.abc import Iterator

from registry.descriptions.files.xml import namespace_of
from registry.descriptions.formats.wsdl.definitions import Definitions
from registry.descriptions.formats.wsdl.model import Signature, WsdlOperation
from registry.descriptions.formats.wsdl.signatures import soap_attribute, soap_nodes
from registry.descriptions.formats.xsd.arrays import ARRAY_TYPE, ARRAYS
from registry.descriptions.formats.xsd.nodes import SCHEMA_TAGS, XSD, Node
from registry.descriptions.formats.xsd.references import references
from registry.descriptions.formats.xsd.standard import STANDARD
from registry.descriptions.problems import Problem

HTTP = "http://schemas.xmlsoap.org/soap/http"
SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:")
Found = Iterator[Problem]


def breaches(definitions: Definitions, signatures: list[tuple[WsdlOperation, Signature]]) -> Found:
    for root in definitions.roots:
        yield from _imports(definitions, root)
        yield from _order(root)
    yield from _schemas(definitions)
    for message in definitions.named["message"].values():
        for part in message.children("part"):
            if part.get("type") and part.get("element"):
                yield part.problem(f"part '{part.name}' has both a type and an element.", "R2306")
    for port_type in definitions.named["portType"].values():
        yield from _overloads(port_type)
    for binding in definitions.named["binding"].values():
        if soap_nodes(binding, "binding"):
            yield from _binding(definitions, binding)
    for service in definitions.named["service"].values():
        yield from _addresses(service)
    for _, signature in signatures:
        yield from _parts(signature)
    yield from _same_bodies(signatures)


def _imports(definitions: Definitions, root: Node) -> Found:
    for link in root.children("import"):
        location = link.get("location")
        if not location:
            yield link.problem("this import has no location.", "R2007")
        elif file := definitions.schemas.bundle.follow(root.source.file, location):
            target = definitions.schemas.root_of(file)
            if target.tag in SCHEMA_TAGS:
                message = f"'{location}' is a schema; import it with xs:import inside <types>."
                yield link.problem(message, "R2001")
            elif target.get("targetNamespace", "") != link.get("namespace"):
                message = f"'{location}' has another target namespace than this import names."
                yield link.problem(message, "R2005")


def _order(root: Node) -> Found:
    earlier: set[str] = set()
    for node in root.children():
        if node.kind == "import" and earlier - {"documentation", "import"}:
            yield node.problem("imports must come before all but the documentation.", "R2022")
        if node.kind == "types" and earlier - {"documentation", "import", "types"}:
            yield node.problem("<types> must come right after the imports.", "R2023")
        earlier.add(node.kind)


def _schemas(definitions: Definitions) -> Found:
    for source in list(definitions.schemas.sources):
        schema = Node(source.root, source)
        if source.file in STANDARD:
            continue
        is_inline = source.root.getparent() is not None
        kinds = {each.kind for each in schema.children()}
        if is_inline and not source.namespace and kinds - {"import", "annotation"}:
            yield schema.problem("this schema has no target namespace.", "R2105")
        known = {XSD, source.namespace, *(n.get("namespace") for n in schema.children("import"))}
        for user, (_, name) in references(schema):
            if name in ARRAYS and user.get("base"):
                yield user.problem("this type derives from soapenc:Array.", "R2110")
            if user.get(ARRAY_TYPE):
                yield user.problem("this type uses wsdl:arrayType.", "R2111")
            elif (namespace := namespace_of(name)) and namespace not in known:
                known.add(namespace)
                yield user.problem(f"'{namespace}' is used without an xs:import.", "R2102")


def _overloads(port_type: Node) -> Found:
    operations = port_type.children("operation")
    counts = Counter(each.name for each in operations)
    for operation in operations:
        if counts.pop(operation.name, 1) > 1:
            yield operation.problem(f"operation '{operation.name}' is overloaded.", "R2304")


def _binding(definitions: Definitions, binding: Node) -> Found:
    transport = soap_attribute(binding, "binding", "transport")
    if not transport:
        yield binding.problem(f"binding '{binding.name}' names no transport.", "R2701")
    elif transport != HTTP:
        yield binding.problem(f"the transport of '{binding.name}' is not '{HTTP}'.", "R2702")
    default = soap_attribute(binding, "binding", "style") or "document"
    operations = binding.children("operation")
    styles = [soap_attribute(each, "operation", "style") or default for each in operations]
    if len(set(styles)) > 1:
        yield binding.problem(f"binding '{binding.name}' mixes rpc and document style.", "R2705")
    if any(each.get("use") == "encoded" for each in binding.descendants()):
        yield binding.problem(f"binding '{binding.name}' uses SOAP encoding.", "R2706")
    for operation, style in zip(operations, styles, strict=True):
        yield from _bound_operation(operation, style)
    port_type = definitions.find("portType", binding, "type")
    if not isinstance(port_type, Problem):
        declared = {each.name for each in port_type.children("operation")}
        for name in sorted(declared ^ {each.name for each in operations}):
            message = f"only one of binding '{binding.name}' and its port type has '{name}'."
            yield binding.problem(message, "R2718")


def _bound_operation(operation: Node, style: str) -> Found:
    for node in soap_nodes(operation, "body", "header", "headerfault", "fault"):
        where, is_literal = f"soap:{node.kind} of '{operation.name}'", node.get("use") != "encoded"
        if is_literal and style == "rpc" and node.kind == "body":
            if not SCHEME.match(node.get("namespace")):
                yield node.problem(f"{where} needs an absolute namespace.", "R2717")
        elif is_literal and node.get("namespace"):
            rule = "R2726" if style == "rpc" else "R2716"
            yield node.problem(f"{where} must not have a namespace.", rule)
        if node.kind == "body" and style != "rpc" and len(node.get("parts").split()) > 1:
            yield node.problem(f"{where} lists more than one part.", "R2201")
        if node.kind.startswith("header") and not node.get("part"):
            yield node.problem(f"{where} names no part.", "R2720")
        if node.kind == "fault" and not node.name:
            yield node.problem(f"{where} has no name.", "R2721")
        elif node.kind == "fault" and node.name != next(node.element.iterancestors()).get("name"):
            yield node.problem(f"{where} is named otherwise than its wsdl:fault.", "R2754")


def _addresses(service: Node) -> Found:
    seen: dict[str, str] = {}
    for port in service.children("port"):
        address = soap_attribute(port, "address", "location")
        if address and seen.setdefault(address, port.name) != port.name:
            yield port.problem(f"port '{port.name}' has the address of '{seen[address]}'.", "R2711")


def _parts(signature: Signature) -> Found:
    aside = [part for parts in signature.faults.values() for part in parts]
    for message in filter(None, (signature.input, signature.output)):
        if message.encoded:
            return
        aside += message.declared_headers
        for part in message.parts:
            if message.wrapper and part.element:
                yield part.node.problem(f"in rpc style, part '{part.name}' needs a type.", "R2203")
            elif not message.wrapper and part.type_name:
                text = f"in document style, part '{part.name}' needs an element."
                yield part.node.problem(text, "R2204")
        if not message.wrapper and len(message.parts) > 1:
            text = f"in document style, '{message.name}' may have only one part in the body."
            yield message.parts[1].node.problem(text, "R2210")
    for part in aside:
        if part.type_name:
            text = f"part '{part.name}' is a header or a fault, so it needs an element."
            yield part.node.problem(text, "R2205")


def _same_bodies(signatures: list[tuple[WsdlOperation, Signature]]) -> Found:
    seen: dict[object, WsdlOperation] = {}
    for operation, signature in signatures:
        request = signature.input
        body = request.wrapper or tuple(part.element or part.name for part in request.parts)
        first = seen.setdefault((signature.binding, body), operation)
        if first is not operation and not signature.defect:
            message = f"'{operation.name}' takes the same body element as '{first.name}'."
            yield Problem(operation.place, message, "R2710")
