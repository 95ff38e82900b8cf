"""A certification programme on a whole portal, from pipelines."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psycopg
import pytest

from tests.actors.certifiers import postage
from tests.drills.programmes import assemble, command, renew_token
from tests.support.portals import ALLOW_LOOPBACK, Portal
from tests.support.processes import wait_until

pytestmark = pytest.mark.timeout(600)


def at_once(postgres_url, *calls):
    """Holds the services' rows until every call is waiting for them."""
    waiting = "SELECT count(*) FROM pg_locks WHERE NOT granted"
    with ThreadPoolExecutor() as threads, psycopg.connect(postgres_url) as database:
        database.execute("SELECT id FROM services_service FOR UPDATE")
        answers = [threads.submit(each) for each in calls]
        wait_until(lambda: database.execute(waiting).fetchone()[0] >= len(calls), 60, "the calls")
    return [each.result() for each in answers]


def test_a_pipeline_applies_and_two_certifiers_give_one_decision(tmp_path, examples, postgres_url):
    (files := tmp_path / "postage").mkdir()
    for name, content in postage():
        (files / name).write_bytes(content)
    with (portal := Portal(tmp_path, *ALLOW_LOOPBACK, DATABASE_URL=postgres_url)).started():
        operator, body, lab, provider = assemble(portal)
        api, [known] = (
            f"{portal.url}/api/v1",
            portal.results("operator/organisations/?q=Lab", operator),
        )
        terms = {"name": "Postage rates", "needs_review": True, "certifiers": [known["id"]]}
        body.post(f"{api}/standards/", json=terms).raise_for_status()
        assert command(portal, body, "publish", files)[0] == 0

        claim = "--standard", "postage rates", "--endpoint", examples.endpoint("postage")
        examples.switch("postage", "postage-overcharges")
        status, told = command(portal, provider, "submit", "--service", "Post", *claim)
        assert (status, "(POST-2)\n  1. quote(" in told) == (1, True), told
        examples.switch("postage", "postage")
        status, told = command(portal, provider, "submit", "--service=Post", "--certifier=Lab")
        assert (status, "The certifier decides" in told) == (0, True), told

        review = f"{api}/reviews/{portal.results('reviews/', lab)[0]['id']}"
        points = lab.get(f"{review}/evidence/").json()["parts"][0]["points"]
        waiver = {"points": [each["id"] for each in points if each["blocks"]], "reason": "Seen."}
        seen = {"revision": lab.post(f"{review}/waivers/", json=waiver).json()["revision"]}
        colleague, link = (
            portal.sign_up("Colleague"),
            lab.post(f"{api}/invitations/").json()["link"],
        )
        portal.post_form(colleague, link.removeprefix(portal.url))
        renew_token(portal, colleague, "reviews")
        approvals = (partial(each.post, f"{review}/approve/", seen) for each in (lab, colleague))
        answers = at_once(postgres_url, *approvals)
        assert sorted(each.status_code for each in answers) == [200, 400]
        assert "has been approved by" in "".join(each.text for each in answers)
        [certificate] = portal.results("certificates/")

        status, told = command(portal, provider, "submit", "--service=Post", "--release=2")
        assert (status, "Add --revoke" in told) == (2, True), told
        page = f"/certificates/{certificate['id']}/"
        assert command(portal, operator, "rotate-key")[0] == 0
        provider.post(f"{api}{page}publicity/", {"public": True}).raise_for_status()
        verify = "verify", portal.url + page, "--evidence", f"{api}{page}evidence/"
        assert command(portal, provider, *verify)[0] == 0
        lab.post(f"{api}{page}suspend/", {"reason": "Under inquiry."}).raise_for_status()
        status, told = command(portal, provider, *verify)
        assert (status, "is suspended. Under inquiry." in told) == (1, True), told

        own = files, "--endpoint", examples.endpoint("postage-writes-local-dates")
        examples.switch("postage-writes-local-dates", "postage")
        status, told = command(portal, provider, "submit", *own, "--allow-side-effects")
        assert (status, "Certified: " in told) == (0, True), told
