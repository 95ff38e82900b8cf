"""Travel services that find their hotel through UDDI, each time that they need it."""

from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from urllib.parse import urlsplit

from lxml import etree
from lxml.builder import ElementMaker

from portal.demo.examples.hotel import Hotel
from portal.demo.examples.soap import (
    SOAP,
    SPECIFICATIONS,
    Element,
    Fields,
    Refusal,
    SoapService,
    envelope,
    text,
)

UDDI = ElementMaker(namespace="urn:uddi-org:api_v3")
HOTEL = ElementMaker(namespace=Hotel.namespace)
PATIENCE = 8


class Travel(SoapService):
    """It is given either a `hotel`, or a `registry` with a `credential` and the hotel's `key`."""

    schema_file = SPECIFICATIONS / "travel" / "travel.wsdl"
    namespace = "urn:audition:examples:travel"
    operations = {"findRooms": "find_rooms", "bookTrip": "book_trip"}

    def __init__(
        self, registry: str = "", credential: str = "", key: str = "", hotel: str = ""
    ) -> None:
        self.registry, self.credential, self.key, self.hotel = registry, credential, key, hotel
        self._hotel_schema = Hotel().schema

    def find_rooms(self, request: Element) -> Fields:
        found = self.ask(self.find_hotel(), "search", city=text(request, "city"))
        return {"rooms": text(found, "rooms")}

    def book_trip(self, request: Element) -> Fields:
        hotel = self.find_hotel()
        held = self.ask(
            hotel, "reserve", city=text(request, "city"), nights=text(request, "nights")
        )
        confirmed = self.ask(hotel, "confirm", reservation=text(held, "reservation"))
        return {"reference": text(confirmed, "reference"), "price": text(held, "price")}

    def find_hotel(self) -> str:
        if self.hotel:
            return self.hotel
        bag = UDDI.tModelBag(UDDI.tModelKey(self.key))
        found = _post(self.registry, UDDI.find_binding(UDDI.authInfo(self.credential), bag))
        if found is None or not (address := found.findtext(".//{*}accessPoint")):
            raise Refusal("Unavailable", "The registry knows no hotel.")
        return address

    def ask(self, hotel: str, operation: str, **fields: str) -> Element:
        answer = _post(hotel, HOTEL(operation, *(HOTEL(*each) for each in fields.items())))
        if answer is None or not self._hotel_schema.validate(answer):
            raise Refusal("Unavailable", f"The hotel did not {operation}.")
        return answer


class ConfirmsFirst(Travel):
    def book_trip(self, request: Element) -> Fields:
        with suppress(Refusal):
            self.ask(self.find_hotel(), "confirm", reservation="pending")
        return super().book_trip(request)


def _post(address: str, content: Element) -> Element | None:
    """What the answer's body holds, or None where no proper answer came."""
    url, action = urlsplit(address), etree.QName(content).localname
    headers = {"Content-Type": "text/xml; charset=utf-8", "SOAPAction": f'"{action}"'}
    try:
        with closing(HTTPConnection(url.netloc, timeout=PATIENCE)) as connection:
            connection.request("POST", url.path, envelope(content), headers)
            answer = connection.getresponse().read()
        parser = etree.XMLParser(resolve_entities=False)
        return etree.fromstring(answer, parser).find(f"{{{SOAP}}}Body/*")
    except (OSError, HTTPException, etree.XMLSyntaxError):
        return None
