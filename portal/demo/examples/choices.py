"""Services to choose among, and what an integrator requires of them."""

from portal.demo.examples import lodging
from portal.demo.examples.calculator import Calculator
from portal.demo.examples.catalogue import Example
from portal.demo.examples.soap import SPECIFICATIONS

REQUIRED_CALCULATOR = SPECIFICATIONS / "calculator-required"
AGENCY = SPECIFICATIONS / "agency"

LODGING = Example("lodging", "Seaview Lodging", "Lets single and double rooms.", lodging.Lodging)

# Here `fault` says why one does not suit the agency. It may well meet its own specification.
CANDIDATES = {
    example.slug: example
    for example in (
        Example("calculator", "Abacus", "Adds, subtracts, multiplies and divides.", Calculator),
        Example(
            "lodging-enquiries",
            "Quayside Enquiries",
            "Says how many rooms are free.",
            lodging.Enquiries,
            "It takes no bookings.",
        ),
        LODGING.variant(
            "crashes-on-leap-days",
            "Old Mill Lodging",
            lodging.CrashesOnLeapDays,
            "It answers the 29th of February with an HTML error page.",
        ),
        LODGING.variant(
            "takes-any-date", "Station Lodging", lodging.TakesAnyDate, "It books dates long past."
        ),
        LODGING.variant(
            "charges-dollars", "Airport Lodging", lodging.ChargesDollars, "It charges in dollars."
        ),
        LODGING,
        Example("lodging-garden", "Garden Lodging", LODGING.description, lodging.Lodging),
    )
}
# The one that crashes fails its own audition, so the demo has no use for it.
LISTED = {
    s: each for s, each in CANDIDATES.items() if each.service is not lodging.CrashesOnLeapDays
}
