import csv
import io

import pytest

from certification.conformance import survey
from certification.conformance.spreadsheet import as_text, spreadsheet
from certification.reviews import library
from certification.reviews.deciding import approve
from tests.actors import certifiers
from tests.actors.providers import (
    auditioned,
    body,
    certified,
    changed,
    claimed,
    provider,
    published,
)

pytestmark = pytest.mark.usefixtures("short_auditions")

FORMULA = '=HYPERLINK("x"),\n"Żółw"'


def test_the_body_sees_each_attempt_by_requirement_and_no_practice(owner, examples, client):
    version = published(guild := body())
    right, wrong = examples.endpoint("postage"), examples.endpoint("postage-overcharges")
    assert auditioned(claimed(provider("Shy"), version, wrong)).verdict == "failed"
    mended = claimed(owner, version, wrong, name="Mended")
    failed = certified(mended, owner)
    certified(changed(mended, endpoint=right), owner)
    rival = provider("Rival")
    certified(claimed(rival, version, wrong, name=FORMULA, release="-1"), rival)

    rows = survey.implementers(version, survey.latest_attempts(version))
    facts = [(e.provider, e.attempts, e.standing, e.outcomes["POST-2"]) for e in rows]
    assert facts == [("Acme", 2, "valid", "met"), ("Rival", 1, "", "failed")]
    worst = survey.failures(version)[0]
    assert [worst[key] for key in ("id", "failed", "tested", "still_failing")] == [
        "POST-2",
        2,
        2,
        1,
    ]

    head, _, last = csv.reader(io.StringIO(spreadsheet(version), newline=""))
    assert last[1:3] == [f"'{FORMULA}", "'-1"]
    assert last[head.index("POST-2")] == "failed"

    client.force_login(guild)
    page = client.get(f"/versions/{version.id}/implementers/").text
    assert ("Mended" in page, "Shy" in page, wrong in page) == (True, False, False)
    assert client.get(failed.get_absolute_url()).status_code == 404
    assert client.get(f"/api/v1/versions/{version.id}/implementers/").json()["count"] == 2


def test_a_requirement_that_the_certifier_tested_is_met_as_the_certificate_says(owner, examples):
    version = certifiers.programme(lab := certifiers.certifier())
    service = claimed(owner, version, examples.endpoint("postage"), profile="Zones")
    suite = certifiers.SPOT_CHECKS.replace(b"    steps:", b"    requirement: POST-6\n    steps:")
    library.add(review := certifiers.applied(service), lab, [("spot.yaml", suite)])
    review = certifiers.settled(review)
    approve(review, lab, review.revision)

    [row] = survey.implementers(version, survey.latest_attempts(version))
    assert [row.outcomes[f"POST-{n}"] for n in (2, 6, 7)] == ["outside", "met", "untested"]


@pytest.mark.parametrize(
    ("typed", "cell"),
    [
        ("1.10", "'1.10"),
        ("007", "'007"),
        ("3-1", "'3-1"),
        ("1e5", "'1e5"),
        ("True", "'True"),
        (" \uff1d1+A1", "' \uff1d1+A1"),
        ("Acme;=A1;@B1", "Acme;'=A1;'@B1"),
        ("\tAcme", "'\tAcme"),
        ("POST-2", "POST-2"),
        ("3M; Europe", "3M; Europe"),
    ],
)
def test_what_a_spreadsheet_would_run_or_convert_stays_text(typed, cell):
    assert as_text(typed) == cell
