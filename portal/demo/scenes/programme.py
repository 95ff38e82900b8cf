"""A body publishes a standard and drafts the next, and two libraries apply to a certifier."""

from dataclasses import replace
from pathlib import Path

from portal.accounts import capacities, domains
from portal.demo.examples.catalogue import LIBRARY
from portal.demo.seeding import Cast, details_of, files_of, reading_of
from registry.services.submission import submit
from registry.specifications.reading import Reading
from registry.standards.publishing import Terms, draft_version, found_standard, publish

MANIFEST = Path(__file__).with_name("lending-standard.yaml")
UNTESTED = "  - {id: LIB-12, text: A member can renew a loan once.}\n"
APPLICANTS = {"library": "Old Town Library", "library-miscounts-fines": "Harbour Library"}


def stage(cast: Cast) -> None:
    _grant(cast)
    terms = Terms(
        name="Lending library",
        description="How a library lends books, holds reservations and collects fines.",
        certifiers=[cast.certifier.organisation],
        needs_review=True,
    )
    standard, manifest = found_standard(cast.body, terms), MANIFEST.read_text()
    version = publish(cast.body, draft_version(standard, _reading(manifest)))
    draft_version(standard, _reading(manifest.replace('"1.0"', '"1.1"') + UNTESTED))
    for slug, name in APPLICANTS.items():
        details = replace(details_of(slug), name=name)
        submit(cast.provider.organisation, details, version, cast.provider, certify=True)


def _grant(cast: Cast) -> None:
    domains.vouch(cast.operator, cast.provider.organisation, "services.example")
    for capacity, user, domain in (
        ("body", cast.body, "forum.example"),
        ("certifier", cast.certifier, "lab.example"),
    ):
        domains.vouch(cast.operator, user.organisation, domain)
        capacities.grant(cast.operator, user.organisation, capacity)
        user.organisation.refresh_from_db()
    capacities.ask(cast.certifier, "body", "We would like to publish a standard for parcel rates.")


def _reading(manifest: str) -> Reading:
    return reading_of(*(dict(files_of(LIBRARY)) | {"audition.yaml": manifest.encode()}).items())
