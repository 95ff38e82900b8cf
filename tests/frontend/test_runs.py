"""A run's painted diagram, and its findings' downloads and replays."""

import pytest
from lxml import html

from certification.runs.conduct import conduct
from certification.runs.leases import claim
from certification.runs.models import Run
from certification.runs.recording import finish, record_progress
from certification.runs.replays import outcome, request_replay
from frontend.display.run_page import RunPage, draw_protocols
from registry.services.submission import request_audition
from tests.actors.providers import auditioned, changed, reading, submitted
from tests.frontend.browsing import words
from tests.support.servers import serve

pytestmark = pytest.mark.usefixtures("signed_in")

FAULTY = "postage-overcharges"


@pytest.fixture
def finding(owner, examples):
    return auditioned(submitted(owner, examples.endpoint(FAULTY))).findings.first()


def replayed(finding):
    conduct((replay := request_replay(finding)).id)
    return Run.objects.get(id=replay.id)


def painted(page):
    groups = html.fromstring(page).xpath("//g[@data-state or @data-edge]")
    labels = {each.findtext("text"): each.get("class").split()[-1] for each in groups}
    return {label: status for label, status in labels.items() if label[0] in "✓✗⊘"}


def test_coverage_is_painted_as_it_grows_and_in_three_signs_at_the_end(owner, examples):
    run = claim(submitted(owner, examples.endpoint("files"), reading("files")).runs.get().id)
    draw_protocols(run)
    page = RunPage(may_act=True)

    def news():
        return page.changes(Run.objects.get())["parts"].get("diagrams")

    assert painted(news()) == {}
    record_progress(run, {"marks": ["0/state/closed", "0/edge/0"]}, [])
    assert painted(news()) == {"✓ closed": "covered", "✓ open [input.mode = 'read']": "covered"}
    assert news() is None
    ends = {"closed": "covered", "reading": "missed", "writing": "infeasible"}
    items = [{"kind": "state", "status": v, "mark": f"0/state/{k}"} for k, v in ends.items()]
    finish(run, {"verdict": "inconclusive", "coverage": items})
    assert painted(news()) == {
        "✓ closed": "covered",
        "✗ reading": "missed",
        "⊘ writing": "infeasible",
    }


def test_a_finding_is_downloaded_and_replayed_until_it_is_gone(client, examples, finding):
    run, service = finding.run, finding.run.service
    path = f"{run.get_absolute_url()}findings/{finding.number}"
    assert client.get(f"{path}.suite").getvalue().startswith(b"suite:")
    assert b"curl " in client.get(f"{path}.curl").getvalue()
    assert client.get(f"{path}.message").status_code == 404

    address = client.post(f"{path}/replay/").url
    conduct(finding.replays.get().id)
    assert "The fault is still there" in words(client.get(address))

    examples.switch(FAULTY, "postage")
    before = examples.calls(FAULTY)
    replay = client.post(f"/api/v1{path}/replays/").json()
    conduct(replay["id"])
    told = client.get(f"/api/v1/runs/{replay['id']}/").json()
    assert (told["number"], told["replay"]["fault"], told["certificate"]) == (2, "gone", None)
    assert examples.calls(FAULTY) - before == told["calls"] < 10
    service.refresh_from_db()
    assert (service.status, service.certificates.count()) == ("denied", 0)


def test_a_call_that_is_now_rightly_refused_counts_as_mended(owner, examples):
    faulty = "postage-crashes-to-html"
    finding = auditioned(submitted(owner, examples.endpoint(faulty))).findings.first()
    assert outcome(replayed(finding)) == "present"
    examples.switch(faulty, "postage")
    assert outcome(replayed(finding)) == "gone"
    with serve(lambda _call: (503, "text/plain", b"Down for maintenance.")) as url:
        changed(finding.run.service, endpoint=url)
        assert outcome(replayed(finding)) == "unknown"


def test_a_failing_replay_leaves_a_certificate_valid(examples, finding):
    service = finding.run.service
    examples.switch(FAULTY, "postage")
    certificate = auditioned(service).certificate
    examples.switch(FAULTY, FAULTY)
    assert outcome(replayed(finding)) == "present"
    for row in (service, certificate):
        row.refresh_from_db()
    assert (service.status, certificate.status) == ("listed", "valid")


def test_a_replay_waits_its_turn_and_does_not_stand_in_for_an_audition(finding):
    replay = request_replay(finding)
    assert request_replay(finding) == replay
    request_audition(finding.run.service)
    Run.objects.update(only_reads=False)
    assert claim(Run.objects.get(replayed=None, number=2).id)
    assert claim(replay.id) is None


def test_a_replay_sends_nothing_that_a_run_could_not(client, examples, finding, settings):
    before = examples.calls(FAULTY)
    changed(finding.run.service, reading("files"))
    unfit = replayed(finding)
    assert (outcome(unfit), unfit.calls) == ("unknown", 0)
    assert unfit.summary.startswith("The specification cannot be used")

    api = f"/api/v1/runs/{finding.run_id}/findings/{finding.number}/replays/"
    changed(finding.run.service, side_effects=False)
    assert "side effects allowed" in client.post(api).text
    settings.ALLOWED_NETWORKS = ()
    assert "private address" in client.post(api).text
    finding.run.findings.update(suite="inputs: {key: •••}")
    assert "masked secret" in client.post(api).text
    assert examples.calls(FAULTY) == before
