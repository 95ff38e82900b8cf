"""The hotel on which the travel examples depend."""

import secrets
from dataclasses import dataclass
from decimal import Decimal

from portal.demo.examples.soap import (
    SPECIFICATIONS,
    Conversations,
    Element,
    Fields,
    Refusal,
    SoapService,
    text,
)

ROOMS = {"Pisa": 12, "Porto": 30}
NIGHTLY = Decimal("90.00")


@dataclass
class Reservation:
    is_confirmed: bool = False


class Hotel(SoapService):
    schema_file = SPECIFICATIONS / "hotel" / "hotel.wsdl"
    namespace = "urn:audition:examples:hotel"
    operations = {"search": "search", "reserve": "reserve", "confirm": "confirm"}

    def __init__(self) -> None:
        self.reservations = Conversations[Reservation]()

    def search(self, request: Element) -> Fields:
        return {"rooms": ROOMS[text(request, "city")]}

    def reserve(self, request: Element) -> Fields:
        price = NIGHTLY * int(text(request, "nights"))
        return {"reservation": self.reservations.begin(Reservation()), "price": price}

    def confirm(self, request: Element) -> Fields:
        reservation = self.reservations.resume(text(request, "reservation"))
        if reservation is None or reservation.is_confirmed:
            raise Refusal("NotAllowed", "No such reservation is waiting to be confirmed.")
        reservation.is_confirmed = True
        return {"reference": secrets.token_hex(4)}
