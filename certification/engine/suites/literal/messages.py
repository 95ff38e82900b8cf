"""Makes a request of a message that a suite has written out, and reads it back as inputs."""

import re
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import parse_qsl, quote, urlsplit

from certification.engine.bindings.rest.styles import for_header, for_url
from certification.engine.bindings.rest.writer import IN_PATH
from certification.engine.bindings.soap.bodies import MessageReader
from certification.engine.bindings.soap.envelopes import NoEnvelope, open_envelope
from certification.engine.bindings.soap.reader import Reader
from certification.engine.bindings.soap.requests import PRINTABLE
from certification.engine.bindings.soap.versions import BY_NUMBER, SOAP11
from certification.engine.running.stage import Stage
from certification.engine.suites.literal.filling import Filler, escape_for, in_xml
from certification.engine.suites.written_headers import NOT_SENT, STEERING, STEERS, UNSAFE
from portal.network.messages import HTTP_TOKEN, Request
from registry.descriptions.expressions.operators import Undefined
from registry.descriptions.formats.openapi.json_text import parsed
from registry.descriptions.formats.openapi.operation import RestOperation
from registry.descriptions.formats.openapi.parameters import TEMPLATE
from registry.descriptions.formats.wsdl.model import Signature, WsdlInterface, WsdlOperation
from registry.descriptions.model.interface import Operation
from registry.descriptions.model.suite import Message
from registry.descriptions.values.conversion import typed
from registry.descriptions.values.shapes import Fields

DECLARED_ENCODING = re.compile(r"""\A(<\?xml[^>]*?)\s+encoding\s*=\s*["'][^"']*["']""")


@dataclass(slots=True)
class Written:
    """`breach` says how the request breaks the schema, if it does.

    `respelt` holds the namespace of the SOAP version that was sent and of the one that was written,
    where they differ.
    """

    request: Request
    inputs: Fields
    breach: str
    respelt: tuple[str, str] | None = None


def obstacle(operation: Operation, message: Message) -> str:
    """Why this run cannot send the message, if it cannot."""
    if bad := [name for name in message.headers if not HTTP_TOKEN.fullmatch(name)]:
        return f"'{bad[0]}' cannot be the name of a header"
    if isinstance(operation, RestOperation):
        missing = [each for each in TEMPLATE.findall(operation.path) if each not in message.path]
        return f"it has no value for '{missing[0]}' in {operation.path}" if missing else ""
    return ""


def write(stage: Stage, operation: Operation, message: Message, filler: Filler) -> Written:
    """Raises `Undefined`."""
    headers = {
        name.title(): for_header(filler.fill(value))
        for name, value in message.headers.items()
        if name.lower() not in NOT_SENT
    }
    if isinstance(operation, RestOperation):
        return _rest(stage, operation, message, filler, headers)
    assert isinstance(operation, WsdlOperation)
    return _soap(stage, operation, message, filler, headers)


def _soap(
    stage: Stage, operation: WsdlOperation, message: Message, filler: Filler, given: dict[str, str]
) -> Written:
    escape = escape_for(message.body) if message.body.lstrip().startswith("$") else in_xml
    text = filler.fill(message.body, escape).lstrip()
    version, respelt = BY_NUMBER[operation.signatures[0].binding.version], None
    for other in BY_NUMBER.values():
        if other.namespace in text and version.namespace not in text:
            respelt = version.namespace, other.namespace
            text = text.replace(other.namespace, version.namespace)
    body = _encoded(text)
    readings = ((*_read(stage, each, body), each) for each in operation.signatures)
    inputs, breach, signature = min(readings, key=lambda each: bool(each[1]))
    action = quote(signature.soap_action, PRINTABLE)
    usual = {"Content-Type": version.content_type}
    if version is SOAP11:
        usual["Soapaction"] = f'"{action}"'
    elif action:
        usual["Content-Type"] += f'; action="{action}"'
    _stay_safe(stage, breach, given, usual)
    request = Request("POST", stage.options.endpoint, _lines(usual | given), body)
    return Written(request, inputs or {}, breach, respelt)


def _read(stage: Stage, signature: Signature, body: bytes) -> tuple[Fields | None, str]:
    interface, message = stage.specification.interface, signature.input
    assert isinstance(interface, WsdlInterface)
    reader = MessageReader(message, Reader(message.encoded), interface.validator)
    try:
        return reader.read(open_envelope("text/xml", body))
    except (NoEnvelope, RecursionError) as instead:
        return None, f"it is {instead}"


def _rest(
    stage: Stage, operation: RestOperation, message: Message, filler: Filler, given: dict[str, str]
) -> Written:
    path = {name: filler.fill(value) for name, value in message.path.items()}
    query = {name: filler.fill(value) for name, value in message.query.items()}
    usual = {}
    if message.body:
        body = operation.inputs.body
        usual["Content-Type"] = body.media_type if body else "application/json"
    media_type = (usual | given).get("Content-Type", "")
    text = filler.fill(message.body, escape_for(message.body, media_type))
    inputs = path | query | _body_fields(operation, text, media_type)
    inputs |= {n: given[n.title()] for n in operation.request.fields if n.title() in given}
    inputs = typed(operation.request, inputs)
    _stay_safe(stage, "", given | {name: "?" for name in query if name == "_method"}, usual)
    url = _url(stage.options.endpoint, operation.path, path, query)
    request = Request(operation.method, url, _lines(usual | given), _encoded(text) or None)
    return Written(request, inputs, stage.binding.breach(operation, inputs))


def _stay_safe(stage: Stage, breach: str, given: dict[str, str], usual: dict[str, str]) -> None:
    """That an operation is free of side effects says nothing of a request that is not of it."""
    if stage.options.side_effects:
        return
    for name, value in given.items():
        steers = STEERING.fullmatch(name) or (name == "Content-Type" and "action" in value.lower())
        if steers and value.strip('"') != usual.get(name, "").strip('"'):
            breach = STEERS.format(name)
    if breach:
        raise Undefined(UNSAFE.format(breach))


def _url(endpoint: str, template: str, path: dict[str, str], query: dict[str, str]) -> str:
    base, parts = urlsplit(endpoint), TEMPLATE.split(template.partition("#")[0])
    parts[::2] = [quote(each, safe=IN_PATH + "?") for each in parts[::2]]
    values = (for_url(path.get(name, "")) for name in parts[1::2])
    parts[1::2] = [each.replace(".", "%2E") if each in (".", "..") else each for each in values]
    own, _, fixed = "".join(parts).partition("?")
    pairs = (f"{for_url(name)}={for_url(value)}" for name, value in query.items())
    whole = "&".join(filter(None, (base.query, fixed, *pairs)))
    return f"{base.scheme}://{base.netloc}{base.path.rstrip('/')}{own}{'?' * bool(whole)}{whole}"


def _body_fields(operation: RestOperation, text: str, media_type: str) -> Fields:
    value = dict(parse_qsl(text)) if "x-www-form-urlencoded" in media_type else text
    with suppress(ValueError, ArithmeticError, RecursionError):
        value = parsed(text)
    if isinstance(value, dict) and not operation.inputs.whole_body:
        return value
    return {operation.inputs.whole_body or "body": value} if text else {}


def _encoded(text: str) -> bytes:
    return DECLARED_ENCODING.sub(r"\1", text).encode(errors="replace")


def _lines(headers: dict[str, str]) -> tuple[str, ...]:
    spelt = {"Soapaction": "SOAPAction"}
    return tuple(f"{spelt.get(name, name)}: {value}" for name, value in headers.items())
