"""The provider submits correct and faulty services, with specifications of its own."""

from portal.demo.examples.catalogue import EXAMPLES
from portal.demo.seeding import Cast, details_of, files_of, reading_of
from registry.services.submission import submit


def stage(cast: Cast) -> None:
    for slug, example in EXAMPLES.items():
        if example.in_demo:
            reading = reading_of(*files_of(example))
            submit(cast.provider.organisation, details_of(slug), reading, cast.provider)
