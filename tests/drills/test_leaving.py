"""Each organisation of a full portal exports its data, and is deleted."""

import pytest

from tests.stored.facts import FOLDER, KEY
from tests.stored.inside import inside

UNTOUCHED = {
    "left": [],
    "lost by others": [],
    "certificates": ["valid"],
    "contracts": ["active", "draft"],
    "schedules": 3,
    "reviews": ["approved", "ready"],
    "open runs": 1,
}
CHANGES = {
    "Acme": {
        "left": [
            *("reviews.Attempt", "reviews.Message", "reviews.Review", "reviews.Waiver"),
            *("runs.Run", "services.Service", "specifications.Specification"),
        ],
        # The certifier's leave to read an application that earned no certificate.
        "lost by others": ["reviews.Review_readers", "runs.Run_readers"],
        "certificates": ["revoked"],
        "contracts": ["ended", "draft"],
        "schedules": 0,
        "reviews": ["approved"],
        "open runs": 0,
    },
    "Shop": {
        "lost by others": ["alerts.Notice", "runs.Run_readers"],  # its alert, and its trial
        "contracts": [],
        "schedules": 2,
    },
    "Lab": {"left": ["reviews.Material"], "reviews": ["approved", "closed"]},
    "Guild": {
        "left": [
            *("specifications.Specification", "standards.Standard", "standards.Version"),
            "uddi.Entry",
        ]
    },
}


@pytest.mark.timeout(1800)
def test_what_others_rely_on_stays_and_the_rest_goes(tmp_path, postgres_url):
    with inside(tmp_path, AUDITION_SECRET_KEY=KEY, DATABASE_URL=postgres_url) as call:
        call("keeping.reopen", max(FOLDER.glob("*.backup")))
        outcomes = {name: call("leaving.leave", name) for name in CHANGES}
    surprises = [
        f"{name}, {what}: {found}"
        for name, changes in CHANGES.items()
        for what, found in outcomes[name].items()
        if found != (UNTOUCHED | changes)[what]
    ]
    assert not surprises, "\n".join(surprises)
