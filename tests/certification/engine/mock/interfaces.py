"""Writes the same small operations as a WSDL or as an OpenAPI document."""

import json
from dataclasses import dataclass

COLOURS = ["red", "green", "blue"]
FAULTS = {"TooMuch": 422, "Busy": 409}
# By name: the element's attributes, whether it is optional, and the JSON Schema.
FIELDS = {
    "token": ('type="xs:string"', "", {"type": "string"}),
    "token?": ('type="xs:string" minOccurs="0"', "optional", {"type": "string"}),
    "value": ('type="xs:integer"', "", {"type": "integer"}),
    "tally": ('type="xs:integer"', "", {"type": "integer"}),
    "amount": ('type="t:Amount"', "", {"type": "integer", "minimum": 0, "maximum": 60}),
    "colour": ('type="t:Colour"', "", {"type": "string", "enum": COLOURS}),
    "rush": ('type="xs:boolean" minOccurs="0"', "optional", {"type": "boolean"}),
    "note": ('type="t:Note" minOccurs="0"', "optional", {"type": "string", "maxLength": 8}),
    "items": (
        'type="t:Amount" maxOccurs="4"',
        "",
        {
            "type": "array",
            "minItems": 1,
            "maxItems": 4,
            "items": {"type": "integer", "minimum": 0, "maximum": 60},
        },
    ),
}
TYPES = {
    "Amount": ("int", '<xs:minInclusive value="0"/><xs:maxInclusive value="60"/>'),
    "Colour": ("string", "".join(f'<xs:enumeration value="{each}"/>' for each in COLOURS)),
    "Note": ("string", '<xs:maxLength value="8"/>'),
}


@dataclass
class Signature:
    name: str
    inputs: list[str]
    results: list[str]


def openapi(signatures):
    paths = {f"/{each.name}": {"post": _operation(each)} for each in signatures}
    return json.dumps({"openapi": "3.0.3", "info": {"title": "T", "version": "1"}, "paths": paths})


def _operation(signature):
    refusals = {str(status): {"description": "no"} for status in (400, *FAULTS.values())}
    return {
        "operationId": signature.name,
        "requestBody": {"required": True, "content": _content(signature.inputs)},
        "responses": {"200": {"description": "ok", "content": _content(signature.results)}}
        | refusals,
    }


def _content(names):
    schema = {"type": "object", "properties": {name.strip("?"): FIELDS[name][2] for name in names}}
    required = [name for name in names if not FIELDS[name][1]]
    return {"application/json": {"schema": schema | ({"required": required} if required else {})}}


def wsdl(signatures):
    elements = dict.fromkeys(FAULTS, ())
    for each in signatures:
        elements |= {each.name: each.inputs, f"{each.name}Response": each.results}
    types = "".join(
        f'<xs:simpleType name="{name}"><xs:restriction base="xs:{base}">{facets}'
        "</xs:restriction></xs:simpleType>"
        for name, (base, facets) in TYPES.items()
    )
    messages = "".join(
        f'<message name="{name}"><part name="body" element="t:{name}"/></message>'
        for name in elements
    )
    faults = "".join(f'<fault name="{name}" message="t:{name}"/>' for name in FAULTS)
    declared = "".join(
        f'<operation name="{each.name}"><input message="t:{each.name}"/>'
        f'<output message="t:{each.name}Response"/>{faults}</operation>'
        for each in signatures
    )
    bound = "".join(
        f'<operation name="{each.name}"><input><soap:body use="literal"/></input>'
        '<output><soap:body use="literal"/></output></operation>'
        for each in signatures
    )
    return f"""<definitions xmlns="http://schemas.xmlsoap.org/wsdl/" xmlns:t="urn:t"
      xmlns:soap="http://schemas.xmlsoap.org/wsdl/soap/" targetNamespace="urn:t" name="T"
      xmlns:xs="http://www.w3.org/2001/XMLSchema">
      <types><xs:schema targetNamespace="urn:t" elementFormDefault="qualified">
      {types}{"".join(_element(*each) for each in elements.items())}</xs:schema></types>
      {messages}<portType name="T">{declared}</portType>
      <binding name="B" type="t:T">
      <soap:binding style="document" transport="http://schemas.xmlsoap.org/soap/http"/>{bound}
      </binding></definitions>"""


def _element(name, fields):
    inside = "".join(f'<xs:element name="{each.strip("?")}" {FIELDS[each][0]}/>' for each in fields)
    content = f"<xs:complexType><xs:sequence>{inside}</xs:sequence></xs:complexType>"
    return f'<xs:element name="{name}">{content}</xs:element>'
