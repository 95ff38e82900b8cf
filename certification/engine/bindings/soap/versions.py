"""What differs between SOAP 1.1 and 1.2."""

from dataclasses import dataclass

from registry.descriptions.files.xml import qualified
from registry.descriptions.formats.xsd.nodes import SOAP12_ENCODING, SOAP_ENCODING


@dataclass(frozen=True, slots=True)
class Version:
    number: str
    namespace: str
    encoding: str
    media_type: str
    envelope: str
    header: str
    body: str
    fault: str
    encoding_style: str

    @property
    def content_type(self) -> str:
        return f"{self.media_type}; charset=utf-8"


def _version(number: str, namespace: str, encoding: str, media_type: str) -> Version:
    names = ("Envelope", "Header", "Body", "Fault", "encodingStyle")
    return Version(
        number, namespace, encoding, media_type, *(qualified(namespace, n) for n in names)
    )


SOAP11 = _version("1.1", "http://schemas.xmlsoap.org/soap/envelope/", SOAP_ENCODING, "text/xml")
SOAP12 = _version(
    "1.2", "http://www.w3.org/2003/05/soap-envelope", SOAP12_ENCODING, "application/soap+xml"
)
BY_NUMBER = {each.number: each for each in (SOAP11, SOAP12)}
BY_ENVELOPE = {each.envelope: each for each in (SOAP11, SOAP12)}
