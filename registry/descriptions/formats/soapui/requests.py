"""Turns a SOAP, REST or HTTP request step into a step that sends its message as written."""

from urllib.parse import quote_plus

from registry.descriptions.files.xml import Element
from registry.descriptions.formats.soapui.assertions import add_assertions
from registry.descriptions.formats.soapui.elements import (
    Unrunnable,
    child,
    config_of,
    headers_of,
    is_on,
    request_of,
    text,
)
from registry.descriptions.formats.soapui.interfaces import OUTLINE
from registry.descriptions.formats.soapui.linking import Linker
from registry.descriptions.formats.soapui.properties import Properties
from registry.descriptions.formats.soapui.routes import route_of
from registry.descriptions.formats.soapui.transfers import body_with_transfers
from registry.descriptions.literal.templates import TemplateError, split
from registry.descriptions.model.suite import UNKNOWN_CALL, Message, Step, Template
from registry.descriptions.problems import Place

WITH_BODY = ("POST", "PUT", "PATCH", "DELETE")
UNSUPPORTED = {"useWsAddressing": "WS-Addressing", "useWsReliableMessaging": "reliable messaging"}


def request_step(element: Element, place: Place, properties: Properties, linker: Linker) -> Step:
    request = request_of(element)
    _refuse_the_unsupported(request)
    passwords = properties.ledger.passwords
    # SoapUI saves a carriage return as these two characters, and those two as three.
    body = text(request, "request").replace("\\r\n", "\n").replace("\\_r", "\\r")
    message = Message(body=passwords.hidden_in(body_with_transfers(body, element, properties)))
    for name, value in headers_of(request).items():
        message.headers[name] = passwords.hidden(name, properties.expand(value))
    if element.get("type") == "request":
        call = linker.soap(config_of(element))
    else:
        call = _add_route(message, element, properties, linker)
    step = Step(place=place, call=call, name=properties.step_name(element), send=message)
    is_outline = linker.interface is not None and linker.interface.documentation == OUTLINE
    add_assertions(step, request, properties, has_schema=not is_outline)
    return step


def call_of(element: Element, properties: Properties, linker: Linker) -> str:
    """The operation of a request step, even of one that cannot be run."""
    try:
        if element.get("type") == "request":
            return linker.soap(config_of(element))
        return linker.rest(route_of(element, properties))[0]
    except (Unrunnable, TemplateError):
        return UNKNOWN_CALL


def _refuse_the_unsupported(request: Element) -> None:
    for attribute, feature in UNSUPPORTED.items():
        if is_on(request, attribute):
            raise Unrunnable(f"has SoapUI add {feature} headers, which is not supported")
    if child(request, "attachment") is not None or "multipart" in request.get("mediaType", ""):
        raise Unrunnable("sends attachments, which is not supported")
    if (body := child(request, "request")) is not None and body.get("compression"):
        raise Unrunnable("was saved compressed, which is not supported")


def _add_route(message: Message, element: Element, properties: Properties, linker: Linker) -> str:
    request, route = request_of(element), route_of(element, properties)
    call, message.path = linker.rest(route)
    message.query, media_type = route.of_style("QUERY"), request.get("mediaType")
    if route.method not in WITH_BODY:
        message.body = ""
    elif is_on(request, "postQueryString"):
        pairs = (f"{quote_plus(name)}={_for_form(value)}" for name, value in message.query.items())
        message.body, message.query = "&".join(pairs), {}
        media_type = "application/x-www-form-urlencoded"
    usual = {"Content-Type": message.body and media_type, "Accept": request.get("accept")}
    message.headers = route.of_style("HEADER") | message.headers
    given = {name.lower() for name in message.headers}
    message.headers |= {
        name: properties.expand(value)
        for name, value in usual.items()
        if value and name.lower() not in given
    }
    return call


def _for_form(value: Template) -> Template:
    pieces = split(value)
    return "".join(
        quote_plus(plain) + (f"${{{inside}}}" if inside else "") for plain, inside in pieces
    )
