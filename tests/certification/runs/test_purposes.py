from dataclasses import replace

import pytest

from certification.runs import purposes
from certification.runs.conduct import conduct
from certification.runs.queue import enqueue, runs_visible_to
from portal.accounts.sealing import seal
from tests.actors.providers import submitted
from tests.certification.runs.jobs import pinging
from tests.support.servers import serve


class Ping(purposes.Kind):
    is_scheduled = True

    def __init__(self):
        self.heard, self.reports = [], []

    def plan(self, run):
        return replace(
            super().plan(run),
            job=pinging,
            arguments=(run.details["times"],),
            hear=lambda *message: self.heard.append(message),
            answer=lambda number: number * 10,
        )

    def finish(self, run, report):
        self.reports.append(report)


@pytest.fixture
def ping(monkeypatch):
    monkeypatch.setattr(purposes, "_kinds", {})
    purposes.register("ping", kind := Ping())
    return kind


@pytest.fixture
def served(owner):
    calls = []
    with serve(lambda call: calls.append(call) or (200, "text/plain", "ok")) as url:
        service = submitted(owner, url)
        service.runs.all().delete()
        yield service, calls


def ask_for(service, user, times, **more):
    details = {"times": times}
    return enqueue(service, "ping", user, organisation=user.organisation, details=details, **more)


def test_another_app_runs_its_own_job_and_talks_with_it(ping, served, owner, outsider):
    service, calls = served
    service.sealed_params = seal({"pin": "the provider's"})
    service.save()
    run = ask_for(service, outsider, 2, params={"key": "the subscriber's"})
    conduct(run.id)
    run.refresh_from_db()
    assert [call.path for call in calls] == ["/0", "/10"]
    assert ping.heard == [("pinged", 0), ("pinged", 1)]
    assert ping.reports[0]["params"] == {"key": "•••"}
    assert (str(run), run.verdict, run.scheduled, run.sealed_supplies) == (
        "Ping 1",
        "passed",
        True,
        "",
    )
    assert (list(runs_visible_to(outsider)), list(runs_visible_to(owner))) == ([run], [])
