"""Every example service, correct and faulty."""

from dataclasses import dataclass, replace
from pathlib import Path

from portal.demo.examples import faulty
from portal.demo.examples.files import Files
from portal.demo.examples.hotel import Hotel
from portal.demo.examples.library import Library
from portal.demo.examples.locator import Locator
from portal.demo.examples.postage import Postage
from portal.demo.examples.soap import SoapService
from portal.demo.examples.travel import ConfirmsFirst, Travel


@dataclass(frozen=True)
class Example:
    slug: str
    title: str
    description: str
    service: type[SoapService]
    fault: str | None = None  # what it does wrong
    in_demo: bool = True

    @property
    def specification(self) -> Path:
        return self.service.schema_file.parent

    def variant(
        self, suffix: str, title: str, service: type[SoapService], fault: str, in_demo: bool = False
    ) -> "Example":
        slug = f"{self.slug}-{suffix}"
        return replace(self, slug=slug, title=title, service=service, fault=fault, in_demo=in_demo)


LIBRARY = Example(
    "library", "Riverside Library", "Lends books, holds reservations and collects fines.", Library
)
FILES = Example(
    "files", "Scratchpad Files", "Gives each caller a file to open, read, write and close.", Files
)
POSTAGE = Example(
    "postage", "Parcel Post Rates", "Quotes prices and delivery days for parcels.", Postage
)
LOCATOR = Example(
    "locator", "Atlas Locator", "Finds the country of an IP address.", Locator, in_demo=False
)
HOTEL = Example("hotel", "Quayside Hotel", "Lets rooms in Pisa and Porto.", Hotel)
TRAVEL = Example("travel", "Compass Travel", "Books trips, with a hotel found by UDDI.", Travel)
# These are tested together, since the travel services call the hotel.
COMPOSED = {
    example.slug: example
    for example in (
        HOTEL,
        replace(HOTEL, slug="hotel-test"),
        TRAVEL,
        TRAVEL.variant(
            "confirms-first",
            "Hasty Travel",
            ConfirmsFirst,
            "It confirms a room with the hotel before it has reserved one.",
        ),
    )
}

EXAMPLES = {
    example.slug: example
    for example in (
        LIBRARY,
        FILES,
        POSTAGE,
        LOCATOR,
        LIBRARY.variant(
            "lends-when-suspended",
            "Hilltop Library",
            faulty.LendsWhenSuspended,
            "It lends to a reader who is suspended.",
            in_demo=True,
        ),
        LIBRARY.variant(
            "miscounts-fines",
            "Harbour Library",
            faulty.MiscountsFines,
            "It rounds fines to one decimal place.",
        ),
        LIBRARY.variant(
            "lends-one-too-many",
            "Orchard Library",
            faulty.LendsOneTooMany,
            "It lends a sixth book.",
        ),
        LIBRARY.variant(
            "counts-refused-loans",
            "Market Library",
            faulty.CountsRefusedLoans,
            "It refuses a loan past the limit, yet adds it to the account.",
        ),
        LIBRARY.variant(
            "holds-for-ever",
            "Meadow Library",
            faulty.HoldsForEver,
            "A reservation never lapses.",
        ),
        LIBRARY.variant(
            "names-the-wrong-fault",
            "Castle Library",
            faulty.NamesTheWrongFault,
            "It refuses an overpayment with NotAllowed.",
        ),
        FILES.variant(
            "opens-twice",
            "Notebook Files",
            faulty.OpensTwice,
            "It opens a file that is open already.",
        ),
        FILES.variant(
            "reads-when-closed",
            "Drawer Files",
            faulty.ReadsWhenClosed,
            "It lets a closed file be read.",
        ),
        FILES.variant(
            "truncates-on-append",
            "Ledger Files",
            faulty.TruncatesOnAppend,
            "Opening to append empties the file, though the answer gives the old length.",
        ),
        FILES.variant(
            "leaks-stack-trace",
            "Clipboard Files",
            faulty.LeaksStackTrace,
            "It answers an invalid message with a stack trace.",
            in_demo=True,
        ),
        POSTAGE.variant(
            "crashes-to-html",
            "Pigeon Post Rates",
            faulty.CrashesToHtml,
            "It answers an invalid message with an HTML error page.",
        ),
        POSTAGE.variant(
            "writes-local-dates",
            "Packet Boat Rates",
            faulty.WritesLocalDates,
            "It writes dates as day/month/year, which the schema forbids.",
        ),
        POSTAGE.variant(
            "overcharges",
            "Night Mail Rates",
            faulty.OverchargesWholeKilograms,
            "It charges a kilogram too much when the weight is a whole number of them.",
            in_demo=True,
        ),
    )
}
