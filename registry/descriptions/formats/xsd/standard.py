"""The schemas that a WSDL may use without supplying them."""

from importlib.util import find_spec
from pathlib import Path

from registry.descriptions.files.xml import XML
from registry.descriptions.formats.xsd.nodes import SOAP12_ENCODING, SOAP_ENCODING, XSD

ADDRESSING = "http://www.w3.org/2005/08/addressing"
ADDRESSING_2004 = "http://schemas.xmlsoap.org/ws/2004/08/addressing"
SHIPPED = {
    XML: "XML/xml.xsd",
    SOAP_ENCODING: "WSDL/soap-encoding.xsd",
    "http://schemas.xmlsoap.org/soap/envelope/": "WSDL/soap-envelope.xsd",
    "http://schemas.xmlsoap.org/wsdl/": "WSDL/wsdl.xsd",
    "http://www.w3.org/1999/xlink": "XLINK/xlink.xsd",
    "http://www.w3.org/2000/09/xmldsig#": "DSIG/xmldsig-core-schema.xsd",
    "http://www.w3.org/2009/xmldsig11#": "DSIG/xmldsig11-schema.xsd",
    "http://www.w3.org/2001/04/xmlenc#": "XENC/xenc-schema.xsd",
    "http://www.w3.org/2009/xmlenc11#": "XENC/xenc-schema-11.xsd",
}


def _labelled(binary: str) -> str:
    return (
        f'<complexType name="{binary}"><simpleContent><extension base="{binary}">'
        '<attribute ref="own:contentType"/></extension></simpleContent></complexType>'
    )


def _addressing(uri_type: str) -> str:
    anything = '<any processContents="skip" minOccurs="0" maxOccurs="unbounded"/>'
    references = ("EndpointReference", "From", "ReplyTo", "FaultTo")
    return (
        f'<complexType name="{uri_type}"><simpleContent><extension base="anyURI">'
        '<anyAttribute processContents="skip"/></extension></simpleContent></complexType>'
        '<complexType name="EndpointReferenceType"><sequence>'
        f'<element name="Address" form="qualified" type="own:{uri_type}"/>{anything}</sequence>'
        '<anyAttribute processContents="skip"/></complexType>'
        + "".join(f'<element name="{n}" type="own:EndpointReferenceType"/>' for n in references)
        + "".join(
            f'<element name="{n}" type="own:{uri_type}"/>'
            for n in ("Action", "MessageID", "RelatesTo", "To")
        )
    )


# No package ships these, and WSDLs use only a few names from each.
OUTLINED = {
    "http://ws-i.org/profiles/basic/1.1/xsd": (
        '<simpleType name="swaRef"><restriction base="anyURI"/></simpleType>'
    ),
    "http://www.w3.org/2005/05/xmlmime": (
        '<attribute name="contentType" type="string"/>'
        + _labelled("base64Binary")
        + _labelled("hexBinary")
    ),
    "http://www.w3.org/2004/08/xop/include": '<element name="Include"/>',
    SOAP12_ENCODING: (
        '<attribute name="itemType"/><attribute name="arraySize"/>'
        '<attributeGroup name="commonAttributes"/><attributeGroup name="arrayAttributes"/>'
    ),
    ADDRESSING: _addressing("AttributedURIType"),
    ADDRESSING_2004: _addressing("AttributedURI"),
}
STANDARD = frozenset({XSD, *SHIPPED, *OUTLINED})


def standard_schema(namespace: str) -> bytes | None:
    if namespace in OUTLINED:
        head = f'<schema xmlns="{XSD}" xmlns:own="{namespace}" targetNamespace="{namespace}">'
        return f"{head}{OUTLINED[namespace]}</schema>".encode()
    # Finding the package, unlike importing it, takes no time.
    package = find_spec("xmlschema") if namespace in SHIPPED else None
    if package is None or package.origin is None:
        return None
    return (Path(package.origin).parent / "schemas" / SHIPPED[namespace]).read_bytes()
