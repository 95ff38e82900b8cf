"""SOAP 1.1, as UDDI uses it: one call in the body, and no header that matters."""

from lxml import etree
from lxml.builder import E, ElementMaker

from registry.descriptions.files import xml
from registry.descriptions.problems import SpecificationError
from registry.uddi.wire.elements import Element, name_of
from registry.uddi.wire.errors import Code, UddiError

SOAP = "http://schemas.xmlsoap.org/soap/envelope/"
S = ElementMaker(namespace=SOAP, nsmap={"soap": SOAP})


def opened(content: bytes) -> Element:
    """The call in an envelope."""
    try:
        envelope = xml.parse("request", content)
    except SpecificationError as error:
        raise UddiError(Code.E_fatalError, str(error.problems[0])) from error
    if envelope.tag != xml.qualified(SOAP, "Envelope"):
        blame = "VersionMismatch" if name_of(envelope) == "Envelope" else "Client"
        raise UddiError(Code.E_fatalError, "Send the call in a SOAP 1.1 envelope.", blame=blame)
    if envelope.getroottree().docinfo.internalDTD is not None:
        raise UddiError(Code.E_fatalError, "A SOAP message may have no DOCTYPE. Leave it out.")
    for header in envelope.iterfind("s:Header/*", {"s": SOAP}):
        if header.get(xml.qualified(SOAP, "mustUnderstand")) in ("1", "true"):
            message = f"The header {name_of(header)} is not understood. Leave it out."
            raise UddiError(Code.E_fatalError, message, blame="MustUnderstand")
    calls = envelope.findall("s:Body/*", {"s": SOAP})
    if len(calls) != 1:
        raise UddiError(Code.E_fatalError, f"The body must hold one call, not {len(calls)}.")
    return calls[0]


def enveloped(answer: Element | None) -> bytes:
    body = S.Body() if answer is None else S.Body(answer)
    return etree.tostring(S.Envelope(body), encoding="UTF-8", xml_declaration=True)


def fault(error: UddiError) -> Element:
    code = E.faultcode(f"soap:{error.blame}")
    return S.Fault(code, E.faultstring(str(error)), E.detail(error.report()))
