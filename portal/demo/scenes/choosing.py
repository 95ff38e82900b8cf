"""The subscriber looks for a calculator and for a hotel, among services that allow tests."""

from certification.contracts import consent
from certification.contracts.models import Offer
from certification.selections import applications, searching
from portal.demo.examples.choices import AGENCY, LISTED, REQUIRED_CALCULATOR
from portal.demo.seeding import Cast, details_of, files_in, files_of, reading_of
from registry.services.submission import submit


def stage(cast: Cast) -> None:
    """None is listed yet. Both searches follow the registry, and so test each as it passes."""
    for slug, example in LISTED.items():
        reading = reading_of(*files_of(example))
        service = submit(cast.provider.organisation, details_of(slug), reading, cast.provider)
        consent.set_offer(
            service, cast.provider, Offer.Policy.TRIALS, True, Offer().shortest_interval
        )
    files = dict(files_in(REQUIRED_CALCULATOR))
    wishes = searching.Wishes(examples=("examples.csv", files.pop("examples.csv")), follows=True)
    searching.start(cast.subscriber, reading_of(*files.items()), wishes)
    agency = applications.upload(cast.subscriber, files_in(AGENCY))
    searching.repeat(agency.searches.get(name="hotel"), cast.subscriber)
