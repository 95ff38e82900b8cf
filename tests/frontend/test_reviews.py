import pytest

from certification.certificates import oversight
from certification.certificates.models import Certificate
from certification.reviews.deciding import approve
from certification.reviews.dossier import Dossier
from certification.reviews.models import Review
from portal.accounts.models import Membership
from portal.network.policy import LOOPBACK
from registry.specifications.reading import Upload
from registry.specifications.uploads import read_upload
from tests.actors.certifiers import applied, certifier, programme
from tests.actors.providers import claimed, owner  # noqa: F401
from tests.drills.jobs.rates import FILES, Banks
from tests.support.servers import serve

pytestmark = pytest.mark.usefixtures("short_auditions")


@pytest.fixture
def lab(client, db):
    client.force_login(lab := certifier())
    return lab


@pytest.fixture
def banks():
    return Banks(wrong={"wrong"}, locked={"locked"})


@pytest.fixture
def apply(owner, lab, banks):  # noqa: F811
    version = programme(lab, specification=read_upload(Upload(FILES), LOOPBACK))
    with serve(banks) as url:
        yield lambda name: applied(claimed(owner, version, f"{url}/{name}", name=name))


def approve_routine(client, *reviews):
    seen = [f"{each.id}:{each.revision}" for each in reviews]
    return client.post("/reviews/routine/", {"reviews": seen}, follow=True).text


def test_only_routine_applications_are_approved_together(client, apply, banks):
    right, wrong, locked = map(apply, ("right", "wrong", "locked"))
    assert (right.concerns, wrong.concerns) == ("", "FX-1 failed")
    assert "never led there" not in client.get(wrong.get_absolute_url()).text
    assert Dossier(locked).obstacles() == [
        "3 points neither met nor waived: FX-2 and 2 other points."
    ]
    banks.wrong.clear()
    mended = applied(wrong.service)
    assert (mended.verdict, mended.concerns) == ("passed", "1 earlier attempt did not pass")
    assert client.get("/reviews/routine/").text.count('type="checkbox" name="reviews"') == 1

    page = approve_routine(client, right, mended, locked)

    assert "1 certificate issued." in page
    assert page.count("It is no longer routine") == 2
    assert Certificate.objects.get().service == right.service
    assert "has been approved by" in approve_routine(client, right)
    assert "Tick those" in client.post("/reviews/routine/", {"reviews": "x:y"}).text


def test_a_hold_placed_since_the_run_is_not_lifted_unseen(client, apply, lab):
    first = apply("right")
    certificate = approve(first, lab, first.revision)
    renewal = applied(first.service)
    assert not renewal.concerns
    oversight.suspend(certificate, lab, "Under inquiry.")
    assert "no longer routine: under a suspension" in approve_routine(client, renewal)
    assert Review.objects.get(stage="ready").concerns == "under a suspension"


def test_nobody_approves_their_own_service_among_the_routine_ones(client, apply, lab):
    review = apply("right")
    Membership.objects.create(user=lab, organisation=review.service.provider)
    assert "None awaits your decision" in client.get("/reviews/routine/").text
    approve_routine(client, review)
    assert not Certificate.objects.exists()
