"""Candidates for the hotel component of `specifications/agency`."""

import secrets
from dataclasses import dataclass
from decimal import Decimal
from http import HTTPStatus
from time import monotonic

from portal.demo.examples.soap import (
    SPECIFICATIONS,
    Conversations,
    Element,
    Fields,
    Refusal,
    Reply,
    SoapService,
    text,
)

FIRST_YEAR = 2025


@dataclass
class Booking:
    quoted: float | None = None
    is_confirmed: bool = False


class Lodging(SoapService):
    schema_file = SPECIFICATIONS / "lodging" / "lodging.wsdl"
    namespace = "urn:audition:examples:lodging"
    operations = {
        "checkDate": "check_date",
        "quoteSingle": "quote_single",
        "quoteDouble": "quote_double",
        "confirm": "confirm",
    }
    currency = "EUR"
    hold = 5.0  # seconds for which a quote stands

    def __init__(self) -> None:
        self.bookings = Conversations[Booking]()

    def check_date(self, request: Element) -> Fields:
        if not self.is_open_in(_year(request)):
            raise Refusal("InvalidDate", f"Rooms are let from {FIRST_YEAR} on.")
        return {"booking": self.bookings.begin(Booking())}

    def quote_single(self, request: Element) -> Fields:
        return self._quote(request, Decimal("80.00"))

    def quote_double(self, request: Element) -> Fields:
        return self._quote(request, Decimal("120.00"))

    def confirm(self, request: Element) -> Fields:
        booking = self._booking(request)
        if booking.quoted is None or booking.is_confirmed:
            raise Refusal("NotAllowed", "No quote is waiting to be confirmed.")
        if monotonic() - booking.quoted >= self.hold:
            raise Refusal("Expired", "The quote has lapsed.")
        booking.is_confirmed = True
        return {"reference": secrets.token_hex(4), "currency": self.currency}

    def is_open_in(self, year: int) -> bool:
        return year >= FIRST_YEAR

    def _quote(self, request: Element, price: Decimal) -> Fields:
        booking = self._booking(request)
        if booking.quoted is not None:
            raise Refusal("NotAllowed", "A room has been quoted already.")
        booking.quoted = monotonic()
        return {"price": price}

    def _booking(self, request: Element) -> Booking:
        if (booking := self.bookings.resume(text(request, "booking"))) is None:
            raise Refusal("NotAllowed", "There is no such booking.")
        return booking


class Enquiries(SoapService):
    schema_file = SPECIFICATIONS / "lodging-enquiries" / "enquiries.wsdl"
    namespace = "urn:audition:examples:lodging-enquiries"
    operations = {"checkDate": "check_date"}

    def check_date(self, request: Element) -> Fields:
        return {"freeRooms": _year(request) % 7}


class CrashesOnLeapDays(Lodging):
    def respond(self, message: bytes, cookies: str) -> Reply:
        if b"-02-29" in message:
            page = b"<html><body><h1>Internal Server Error</h1></body></html>"
            return Reply(HTTPStatus.INTERNAL_SERVER_ERROR, page, "text/html")
        return super().respond(message, cookies)


class TakesAnyDate(Lodging):
    def is_open_in(self, year: int) -> bool:
        return True


class ChargesDollars(Lodging):
    currency = "USD"


def _year(request: Element) -> int:
    day = text(request, "date").strip()
    return int(day[: day.index("-", 1)])
