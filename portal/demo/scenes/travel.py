"""Two travel services find a hotel through UDDI. One confirms a room before it has reserved it."""

from dataclasses import replace

from django.conf import settings
from django.dispatch import receiver
from django.urls import reverse

from certification.runs.models import Run, Verdict
from certification.runs.recording import finished
from portal.accounts.models import User
from portal.demo import hosting
from portal.demo.examples.catalogue import COMPOSED, HOTEL, TRAVEL
from portal.demo.examples.travel import Travel
from portal.demo.seeding import EMAIL, Cast, details_of, endpoint_of, files_of, reading_of
from registry.services.models import Service
from registry.services.proxies import issue_credential
from registry.services.submission import submit
from registry.uddi.keys import key_of

AGENCIES = {slug: each for slug, each in COMPOSED.items() if issubclass(each.service, Travel)}


def stage(cast: Cast) -> None:
    reading_of(*files_of(TRAVEL))  # now, so that it need not be read while the hotel is locked
    details = replace(details_of("hotel-test"), live_endpoint=endpoint_of("hotel"))
    submit(cast.provider.organisation, details, reading_of(*files_of(HOTEL)), cast.provider)


@receiver(finished)
def follow_the_hotel(run: Run, **_: object) -> None:
    """The travel services can find it only once it is listed."""
    if hosting.running and run.verdict == Verdict.PASSED and run.service == _service("hotel-test"):
        user, reading = User.objects.get(email=EMAIL), reading_of(*files_of(TRAVEL))
        if missing := [slug for slug in AGENCIES if not _service(slug)]:
            for slug in missing:
                submit(user.organisation, details_of(slug), reading, user)
            configure()


def configure() -> None:
    """The examples forget their credentials when the demo stops."""
    registry, hotel = settings.PORTAL_URL + reverse("uddi_inquiry"), _service("hotel-test")
    for slug, example in AGENCIES.items():
        if hosting.running and hotel and (service := _service(slug)):
            assert issubclass(example.service, Travel)
            given = registry, issue_credential(service, None), key_of(hotel.specification_id)
            hosting.running[0].deploy(slug, example.service(*given))


def _service(slug: str) -> Service | None:
    own = Service.objects.filter(provider__members__email=EMAIL)
    return own.filter(endpoint=endpoint_of(slug)).order_by("created_at").first()
