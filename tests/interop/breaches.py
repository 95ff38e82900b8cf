"""Names what is wrong with a raw SOAP exchange, using none of the product's code."""

from xml.etree import ElementTree

ENVELOPES = ("http://schemas.xmlsoap.org/soap/envelope/", "http://www.w3.org/2003/05/soap-envelope")
ENCODINGS = ("{http://schemas.xmlsoap.org/soap/encoding/}", f"{{{ENVELOPES[1][:-8]}encoding}}")

NO_FAULT = "an error status without a SOAP fault"
ENCODED_LITERAL = "an attribute of SOAP encoding, which the schema does not declare"


def breach_in(exchange, wsdl):
    """None where the exchange shows no breach that is known here."""
    request = ElementTree.fromstring(exchange.request_body)
    assert request.tag in [f"{{{each}}}Envelope" for each in ENVELOPES]
    if exchange.status == 500 and "Fault" not in exchange.response_body:
        return NO_FAULT
    answer = ElementTree.fromstring(exchange.response_body)
    is_encoded = any(name.startswith(ENCODINGS) for each in answer.iter() for name in each.attrib)
    described = ElementTree.fromstring(wsdl)
    is_literal = {each.get("use") for each in described.iterfind(".//{*}body")} == {"literal"}
    declared = described.findall(".//{*}attribute") + described.findall(".//{*}anyAttribute")
    return ENCODED_LITERAL if is_encoded and is_literal and not declared else None
