"""Turns property transfers into assignments. One into a request leaves a placeholder there."""

import json
import re
from collections.abc import Iterator
from typing import Any, cast

from lxml import etree

from registry.descriptions.expressions.operators import Undefined
from registry.descriptions.files.xml import Element
from registry.descriptions.formats.soapui.elements import (
    REQUEST_STEPS,
    Unrunnable,
    child,
    children,
    enabled,
    is_on,
    name_of,
    text,
)
from registry.descriptions.formats.soapui.properties import Properties, identifier
from registry.descriptions.literal.json_paths import FAILURES, compiled
from registry.descriptions.literal.selection import as_json_path, bounded, is_json_path
from registry.descriptions.literal.xml_paths import root_of, select_in
from registry.descriptions.model.suite import IfEmpty, Let, Template
from registry.descriptions.problems import Place

# Stands where a placeholder will, while the rest of a body is expanded.
MARK = "\ue000{}\ue001"
# Where a JSON value is a placeholder without quotes, it gets some while the body is edited.
BARE_MARK = re.compile(r'(?<!")\ue000\d+\ue001|(?<=": )\$\{[^{}"]*\}|(?<=":)\$\{[^{}"]*\}')
QUOTED_MARK = re.compile(r'"\ue000bare([^"]*)"')


def assignments(step: Element, place: Place, properties: Properties) -> Iterator[Let]:
    for transfer in _transfers(step):
        holder, name = text(transfer, "targetStep"), text(transfer, "targetType")
        if not (holder and name and text(transfer, "sourceStep") and text(transfer, "sourceType")):
            continue  # never filled in
        try:
            source = (text(transfer, "sourceStep"), text(transfer, "sourceType"))
            value = properties.read(*source, _path(transfer, "sourcePath", "type"))
        finally:  # later cases must know that the saved value is stale
            variable = _target(transfer, properties)
        yield Let(place=place, values={variable: value}, if_empty=_if_empty(transfer))


def body_with_transfers(body: str, step: Element, properties: Properties) -> Template:
    if MARK[0] in body:
        raise Unrunnable("holds the private character U+E000, which is not supported")
    variables: list[str] = []
    for transfer in (t for each in enabled(properties.steps) for t in _transfers(each)):
        if text(transfer, "targetStep") == name_of(step) and _is_into_request(transfer):
            path = properties.expand(_path(transfer, "targetPath", "targetTransferType"), True)
            put = _put_in_json if is_json_path(path) else _put_in_xml
            mark = MARK.format(len(variables))
            try:
                with bounded():
                    body, saved = put(body, path, mark, is_on(transfer, "transferToAll"))
            except Undefined as error:
                raise Unrunnable(f"cannot take the transfer '{_name(transfer)}': {error}") from None
            variables.append(_request_variable(transfer, properties))
            properties.declare(variables[-1], "" if MARK[0] in saved else saved)
    template = properties.expand(body, inline=body.lstrip().startswith("${"))
    for number, variable in enumerate(variables):
        template = template.replace(MARK.format(number), f"${{{variable}}}")
    return template


def _transfers(step: Element) -> list[Element]:
    return enabled(children(child(step, "config"), "transfers"))


def _name(transfer: Element) -> str:
    return text(transfer, "name")


def _is_into_request(transfer: Element) -> bool:
    return text(transfer, "targetType").lower() == "request"


def _path(transfer: Element, which: str, language: str) -> str:
    path = text(transfer, which).strip()
    return as_json_path(path) if path and text(transfer, language) == "JSONPATH" else path


def _target(transfer: Element, properties: Properties) -> str:
    owner, name = properties.owner(text(transfer, "targetStep")), text(transfer, "targetType")
    is_request, has_path = owner.get("type") in REQUEST_STEPS, text(transfer, "targetPath").strip()
    if is_request and _is_into_request(transfer) and has_path:
        if is_on(transfer, "transferChildNodes") or not is_on(
            transfer, "transferTextContent", True
        ):
            raise Unrunnable("transfers whole elements, which is not supported")
        properties.draft.assigned.add(variable := _request_variable(transfer, properties))
        return variable
    if has_path or (is_request and name.lower() in ("request", "endpoint")):
        raise Unrunnable(f"transfers into '{name}' in a way that is not supported")
    return properties.assign(owner, name)


def _request_variable(transfer: Element, properties: Properties) -> str:
    step = next(transfer.iterancestors("{*}testStep"))
    number = cast(Element, transfer.getparent()).index(transfer) + 1
    return f"{properties.step_name(step)}.{number}.{identifier(_name(transfer))}"


def _if_empty(transfer: Element) -> IfEmpty:
    if is_on(transfer, "ignoreEmpty"):
        return "keep"
    if is_on(transfer, "setNullOnMissingSource", True) or not text(transfer, "sourcePath").strip():
        return "set"
    return "stop" if is_on(transfer, "failOnError", True) else "keep"


def _put_in_xml(body: str, path: str, mark: str, everywhere: bool) -> tuple[str, str]:
    if (root := root_of(body)) is None:
        raise Undefined("its request is not XML")
    holders, _, last = path.removesuffix("/text()").rpartition("/@")
    attribute = last if holders and last.replace("-", "").isidentifier() else ""
    found = select_in(root, holders if attribute else path.removesuffix("/text()"))
    targets = [each for each in found if isinstance(each, etree._Element)]
    targets = [
        each for each in targets if (attribute in each.attrib if attribute else not len(each))
    ]
    if not targets:
        raise Undefined("its target path finds no text in the request")
    saved = targets[0].get(attribute, "") if attribute else targets[0].text or ""
    for target in targets if everywhere else targets[:1]:
        if attribute:
            target.set(attribute, mark)
        else:
            target.text = mark
    return etree.tostring(root, encoding=str), saved


def _put_in_json(body: str, path: str, mark: str, everywhere: bool) -> tuple[str, str]:
    """The new value takes the old one's type: a text stays in quotes."""
    bare = f"{MARK[0]}bare{mark}"
    try:
        document = json.loads(BARE_MARK.sub(lambda found: f'"{MARK[0]}bare{found[0]}"', body))
        found = [each for each in compiled(path).finditer(document) if each.parent]
    except FAILURES as error:
        raise Undefined("its request is not JSON") from error
    if not found:
        raise Undefined("its target path finds nothing in the request")
    for match in found if everywhere else found[:1]:
        holder = cast(Any, match.parent).obj
        holder[match.parts[-1]] = mark if isinstance(match.obj, str) else bare
    saved = found[0].obj if isinstance(found[0].obj, str) else json.dumps(found[0].obj)
    return QUOTED_MARK.sub(r"\1", json.dumps(document, ensure_ascii=False)), saved
