"""Prices and delivery days for parcels. It remembers nothing, so every operation is safe."""

from datetime import date, timedelta
from decimal import Decimal
from math import ceil

from portal.demo.examples.soap import SPECIFICATIONS, Element, Fields, Refusal, SoapService, text

PER_KILOGRAM = {"home": Decimal("2.50"), "europe": Decimal("4.00"), "world": Decimal("7.25")}
DAYS = {"home": 1, "europe": 4, "world": 9}
FRAGILE_SURCHARGE = Decimal("3.00")
MAX_GRAMS = 30_000
SUNDAY = 7


class Postage(SoapService):
    schema_file = SPECIFICATIONS / "postage" / "postage.wsdl"
    namespace = "urn:audition:examples:postage"
    operations = {"zones": "zones", "quote": "quote", "arrival": "arrival"}

    def zones(self, request: Element) -> Fields:
        return {"zone": list(PER_KILOGRAM)}

    def quote(self, request: Element) -> Fields:
        parcels = request.findall("{*}parcel")
        if sum(int(text(parcel, "grams")) for parcel in parcels) > MAX_GRAMS:
            raise Refusal("TooHeavy", f"A consignment may weigh {MAX_GRAMS} grams.")
        prices = [self.price(text(request, "zone"), parcel) for parcel in parcels]
        return {"price": prices, "total": sum(prices)}

    def arrival(self, request: Element) -> Fields:
        posted = date.fromisoformat(text(request, "posted").strip()[:10])  # less any time zone
        day = posted + timedelta(DAYS[text(request, "zone")])
        if day.isoweekday() == SUNDAY:
            day += timedelta(1)
        return {"arrives": day, "days": (day - posted).days}

    def price(self, zone: str, parcel: Element) -> Decimal:
        price = PER_KILOGRAM[zone] * self.kilograms(int(text(parcel, "grams")))
        is_fragile = text(parcel, "fragile").strip() in ("true", "1")
        return price + FRAGILE_SURCHARGE if is_fragile else price

    def kilograms(self, grams: int) -> int:
        return ceil(grams / 1000)
