"""Services to choose among, and searches for them, for tests that use the portal's database."""

from functools import cache

from django.core.files.uploadedfile import SimpleUploadedFile

from certification.contracts import consent
from certification.runs.conduct import conduct
from certification.runs.models import OPEN, Run
from certification.selections import searching
from portal.demo.examples.choices import AGENCY, CANDIDATES, REQUIRED_CALCULATOR
from portal.demo.seeding import files_in, files_of, reading_of
from registry.services.listing import set_status
from registry.services.models import Status
from registry.specifications.uploads import zipped
from tests.actors.providers import submitted

WSDL = (REQUIRED_CALCULATOR / "calculator.wsdl").read_bytes()
TABLE = (REQUIRED_CALCULATOR / "examples.csv").read_text()


def on_offer(owner, host, slug="calculator", policy="trials", files=None, **details):
    """Listed without an audition. Its provider allows side effects where it allows tests."""
    details = {"name": CANDIDATES[slug].title, "public_files": True} | details
    reading = reading_of(*(files or files_of(CANDIDATES[slug])))
    service = submitted(owner, details.pop("endpoint", host.endpoint(slug)), reading, **details)
    service.runs.all().delete()
    set_status(service, Status.LISTED)
    consent.set_offer(service, owner, policy, service.side_effects, 10)
    return service


@cache
def required(*more):
    return reading_of(("calculator.wsdl", WSDL), *more)


def searched(user, table=TABLE, reading=None, **wishes):
    wishes = searching.Wishes(examples=("examples.csv", table.encode()), **wishes)
    return searching.start(user, reading or required(), wishes)


def worked_off():
    for run in Run.objects.filter(OPEN):
        conduct(run.id)


def settled(user, **options):
    """The one candidate of a search, once the workers are done."""
    search = searched(user, **options)
    worked_off()
    return search.candidates.get()


def agency():
    return zipped(files_in(AGENCY))


def upload(name, content):
    return SimpleUploadedFile(name, content)
