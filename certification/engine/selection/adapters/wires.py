"""What a generated client must know of the candidate's wire, as plain data."""

import base64
import json
import posixpath
import zlib
from typing import Any
from urllib.parse import quote

from registry.descriptions.files.bundle import Bundle, is_url
from registry.descriptions.files.xml import local
from registry.descriptions.formats.openapi.operation import RestOperation
from registry.descriptions.formats.wsdl.messages import Message
from registry.descriptions.formats.wsdl.model import WsdlOperation
from registry.descriptions.formats.xsd.model import Family, XmlField
from registry.descriptions.formats.xsd.nodes import SOAP_ENCODING
from registry.descriptions.formats.xsd.standard import SHIPPED, standard_schema
from registry.descriptions.model.interface import Interface, Operation
from registry.descriptions.problems import Place, SpecificationError
from registry.descriptions.values.shapes import Record

SERVE_INSTEAD = "Serve the adapter as an endpoint instead."


def about(interface: Interface, bundle: Bundle) -> dict[str, str]:
    """For SOAP, the WSDL and what it imports, without the folders that they came from."""
    if interface.kind != "wsdl":
        return {}
    if interface.file not in bundle.files:
        message = f"zeep needs the WSDL as a file of its own. {SERVE_INSTEAD}"
        raise SpecificationError.at(Place(interface.file), message)
    names = sorted({interface.file, *bundle.followed})
    folders = [posixpath.dirname(each) + "/" for each in names if not is_url(each)]
    root = posixpath.commonprefix(folders).rpartition("/")[0] + "/"
    files = {name.removeprefix(root): bundle.files[name] for name in names}
    whole = b"".join(files.values())
    for namespace, path in SHIPPED.items():
        # zeep fetches the schema of SOAP encoding by its namespace, and any other by its location.
        name = namespace if namespace == SOAP_ENCODING else posixpath.basename(path)
        if name.encode() in whole:
            files.setdefault(name, standard_schema(namespace) or b"")
    texts = json.dumps({name: content.decode("latin-1") for name, content in files.items()})
    packed = base64.b64encode(zlib.compress(texts.encode(), 9)).decode()
    return {"wsdl": interface.file.removeprefix(root).rpartition("://")[2], "documents": packed}


def how_to_call(operation: Operation) -> dict[str, Any]:
    if isinstance(operation, RestOperation):
        return _rest(operation)
    assert isinstance(operation, WsdlOperation)
    signature, *overloads = operation.signatures
    if overloads or signature.input.attachments:
        message = f"zeep cannot call {operation.name}, for its overloads or attachments."
        raise SpecificationError.at(operation.place, f"{message} {SERVE_INSTEAD}")
    request, answer = signature.input, signature.output
    is_bare = not request.holder and len(request.parts) == 1
    return {
        "name": operation.declared_name,
        "binding": signature.binding.name,
        "bare": next(iter(request.body.fields)) if is_bare else "",
        "header": request.header_field,
        "parts": {local(part.element) or part.name: part.name for part in request.headers},
        "answer_header": answer.header_field if answer else "",
        "unwrapped": _unwrapped(answer) if answer else [],
        "details": {p.element or p.name: n for n, parts in signature.faults.items() for p in parts},
    }


def _unwrapped(message: Message) -> list[str]:
    """zeep strips up to two layers that hold only one thing."""
    fields = list(message.body.fields.values())
    if len(fields) != 1 or (message.headers and message.holder):
        return []
    shape = fields[0].shape
    shape = shape.base if isinstance(shape, Family) else shape
    inner = list(shape.fields.values()) if isinstance(shape, Record) and message.holder else []
    is_single = len(inner) == 1 and isinstance(inner[0], XmlField) and inner[0].role == "element"
    return [fields[0].name, *([inner[0].name] if is_single else [])]


def _rest(operation: RestOperation) -> dict[str, Any]:
    inputs, body = operation.inputs, operation.inputs.body
    if body and body.kind == "multipart":
        message = f"a generated client sends no multipart body, as {operation.name} needs."
        raise SpecificationError.at(operation.place, f"{message} {SERVE_INSTEAD}")
    in_body = [name for name in operation.request.fields if inputs.body_of({name: None})]
    parameters = {
        field: (
            e.name,
            e.location,
            "" if e.style.explode and e.style.name != "deepObject" else e.style.delimiter,
        )
        for field, e in inputs.parameters.items()
    }
    return {
        "method": operation.method,
        "path": quote(operation.path.partition("#")[0], safe="/:@!$&'()*+,;=%{}?"),
        "parameters": parameters,
        "media_type": body.media_type if body else "",
        "whole_body": inputs.whole_body,
        "properties": {name: inputs.renamed.get(name, name) for name in in_body},
    }
