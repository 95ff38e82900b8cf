"""Live partners are called only where that is allowed, and within the limits."""

import pytest
from django.core.exceptions import ValidationError
from django.db.models import Sum

from certification.contracts import consent
from certification.jobs import queue
from certification.limits.models import Usage
from certification.processes import calls, partnering, testing
from portal.network.policy import AddressPolicy
from registry.services.models import Status
from tests.actors.composers import conducted, uploaded
from tests.actors.providers import reading, submitted
from tests.support.dumps import tables_with
from tests.support.servers import serve

LOW = (
    '<Envelope xmlns="http://schemas.xmlsoap.org/soap/envelope/">'
    '<Body><risk xmlns="urn:loan">low</risk></Body></Envelope>'
)
STRICT = b"""
protocol: Assessor
initial: open
transitions:
  - {from: open, to: open, call: assess, pre: input.amount < 500}
"""


@pytest.fixture
def assessor():
    """Its address, the calls that it got, and what it serves as a proof."""
    heard, tokens = [], []

    def answer(call):
        if call.method == "GET":
            return 200, "text/plain", "".join(tokens)
        heard.append(call)
        return 200, "text/xml", LOW

    with serve(answer) as url:
        yield url, heard, tokens


def live(version, **where):
    partner = next(each for each in partnering.partners_of(version) if each.link == "assessor")
    return partnering.set_partner(partner, "live", **where)


def test_a_live_partner_is_called_counted_and_held_to_its_protocol(owner, assessor):
    url, heard, _ = assessor
    version = uploaded(owner, ("assessor.yaml", STRICT))
    with pytest.raises(ValidationError, match="declared safe"):
        live(version, address=url)
    live(version, address=url, side_effects=True)
    job = conducted(testing.run(version, owner))
    assert [b"9999" in each.body for each in heard] == [True]
    assert Usage.objects.filter(user=owner).aggregate(calls=Sum("calls")) == {"calls": 1}
    assert job.verdict == "failed"
    assert [(e["check"], e["activity"]) for e in job.result["findings"]] == [("protocol", "Assess")]


def test_a_partners_parameters_and_query_are_in_no_table(owner, assessor):
    url, heard, _ = assessor
    version, params = uploaded(owner, ("assessor.yaml", STRICT)), {"pin": "pin-canary"}
    live(version, address=f"{url}/?key=query-canary", side_effects=True, params=params)
    assert conducted(testing.run(version, owner)).verdict == "failed"
    assert [each.path for each in heard] == ["/?key=query-canary"]
    assert params in [each.params for each in partnering.links_of(version)]
    assert tables_with("-canary") == []


def test_nothing_is_sent_until_control_is_proved(owner, assessor, monkeypatch):
    url, heard, tokens = assessor
    monkeypatch.setattr(AddressPolicy, "admits", lambda _, host, port: url.endswith(f":{port}"))
    monkeypatch.setattr(AddressPolicy, "names", lambda *_: False)
    version = uploaded(owner)
    partner = live(version, address=url, side_effects=True)
    with pytest.raises(ValidationError, match="has to be proved"):
        testing.run(version, owner)
    tokens.append(partnering.proof_of(partner)["token"])
    partnering.prove(partner)
    job = testing.run(version, owner)
    owner.organisation.proofs.update(proved_at=None)
    assert "has to be proved" in conducted(job).failure
    assert not heard
    partnering.prove(partner)
    assert conducted(testing.run(version, owner)).verdict == "passed"


def test_anothers_service_needs_its_providers_consent_also_to_side_effects(
    owner, outsider, assessor
):
    url, heard, _ = assessor
    service = submitted(outsider, f"{url}/?key=theirs", reading("postage"))
    service.status = Status.LISTED
    service.save()
    version = uploaded(owner)
    with pytest.raises(ValidationError, match="has not agreed"):
        live(version, service=service)
    consent.set_offer(service, outsider, "open", False, 60)
    live(version, service=service)
    assert "may have side effects" in conducted(testing.run(version, owner)).failure
    assert not heard
    consent.set_offer(service, outsider, "open", True, 60)
    assert conducted(testing.run(version, owner)).verdict == "passed"
    assert Usage.objects.get(service=service).calls == 1
    assert [each.path for each in heard] == ["/?key=theirs"]
    assert "theirs" not in "".join(each.address for each in partnering.links_of(version))


def test_a_job_that_is_cancelled_while_it_runs_sends_no_more(owner, assessor, monkeypatch):
    url, heard, _ = assessor
    version = uploaded(owner)
    live(version, address=url, side_effects=True)
    job, permit = testing.run(version, owner), calls.permit

    def cancelling(*arguments, **named):
        job.refresh_from_db()
        assert job.progress["trail"][-1] == "Assess"
        queue.cancel(job)
        return permit(*arguments, **named)

    monkeypatch.setattr(calls, "permit", cancelling)
    assert conducted(job).status == "cancelled"
    assert not heard
    assert not job.results.exists()
