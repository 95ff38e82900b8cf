"""Finds the country of an IP address, in five releases behind one unchanged interface."""

import secrets
from datetime import UTC, datetime

from portal.demo.examples.soap import SPECIFICATIONS, Element, Fields, Refusal, SoapService, text

BLOCK = 32  # first numbers of an address; the table is invented
COUNTRIES = ("US", "CA", "EU", "DE", "JP", "BR", "AU", "ZZ")
NAMES = {
    "US": "United States",
    "CA": "Canada",
    "EU": "Europe",
    "DE": "Germany",
    "IT": "Italy",
    "JP": "Japan",
    "BR": "Brazil",
    "AU": "Australia",
    "ZZ": "Unknown",
}
LOOPBACK = 127


class Locator(SoapService):
    """The first release."""

    schema_file = SPECIFICATIONS / "locator" / "locator.wsdl"
    namespace = "urn:audition:examples:locator"
    operations = {"locate": "locate", "countryName": "country_name"}

    def locate(self, request: Element) -> Fields:
        first = int(text(request, "address").partition(".")[0])
        if first == LOOPBACK:
            raise Refusal("NotPublic", "This address is not on the internet.")
        country = self.country(first)
        return {
            "country": country,
            "description": self.description(country),
            "lookupId": secrets.token_hex(8),
            "time": datetime.now(UTC).isoformat(timespec="seconds"),
        }

    def country_name(self, request: Element) -> Fields:
        return {"name": NAMES[text(request, "country")]}

    def country(self, first: int) -> str:
        return COUNTRIES[first // BLOCK]

    def description(self, country: str) -> str:
        return NAMES[country]


class Refactored(Locator):
    """Its code is new, and its answers are not."""

    def country(self, first: int) -> str:
        return COUNTRIES[first >> 5]


class Reworded(Refactored):
    """Each description gains its country's code, which only a strong check minds."""

    def description(self, country: str) -> str:
        return f"{NAMES[country]} ({country})"


class MorePrecise(Reworded):
    """What was Europe is now Italy: an improvement that may still break a subscriber."""

    def country(self, first: int) -> str:
        return super().country(first).replace("EU", "IT")


class Stricter(MorePrecise):
    """An address of no country is refused, where it used to be answered."""

    def country(self, first: int) -> str:
        if (country := super().country(first)) == "ZZ":
            raise Refusal("NotPublic", "This address belongs to no country.")
        return country


RELEASES: dict[str, type[Locator]] = {
    "1.0": Locator,
    "1.1": Refactored,
    "1.2": Reworded,
    "1.3": MorePrecise,
    "1.4": Stricter,
}
