from datetime import UTC, date, datetime, timedelta

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models import F
from django.test.client import MULTIPART_CONTENT
from django.urls import reverse
from django.utils import timezone

from certification.contracts import asking, compliance, consent
from certification.contracts.models import Check, Contract, Monitor
from frontend.display import charts
from portal.accounts.models import AuditEntry
from tests.actors.contractors import drafted, locator, proposed, reported, shop  # noqa: F401
from tests.actors.providers import owner  # noqa: F401
from tests.frontend.browsing import errors, words

MINUTE = timedelta(minutes=1)
LEVELS = b"levels: Gold\nobjectives: [{objective: Up, availability: 99%, window: 7 d}]"


def test_a_program_agrees_a_contract_and_reads_its_report(client, locator, shop):  # noqa: F811
    client.force_login(shop)
    terms = {"service": locator.id, "suites": ["specification"], "cron": "0 9 * * *"}
    draft = client.post("/api/v1/contracts/", terms, "application/json").json()
    address = f"/api/v1/contracts/{draft['id']}/"
    client.post(f"{address}levels/", {"file": SimpleUploadedFile("gold.yaml", LEVELS)})
    assert client.post(f"{address}propose/").json()["stage"] == "active"
    reported(3, outage="It is gone.")
    report = client.get(f"{address}report/").json()
    assert (report["verdict"], report["availability"]) == ("breached", 0)
    assert [each["status"] for each in report["objectives"]] == ["breached"]
    assert [each["state"] for each in client.get(f"{address}series/").json()] == ["outage"]
    assert client.get("/api/v1/alerts/?is_open=false").json()["count"] == 0


def test_a_refused_form_keeps_what_was_typed_and_names_the_fault(client, locator, shop):  # noqa: F811
    client.force_login(shop)
    typed = {"suites": "specification", "mode": "soft", "interval": 300, "cron": "61 * * * *"}
    page = client.post(f"/services/{locator.id}/contract/", typed).text
    assert "Bad minute" in page
    assert "61 * * * *" in page
    assert not Contract.objects.exists()
    typed = {"way": "type", "metric": "availability", "limit": "most"}
    page = client.post(f"/contracts/{drafted(locator, shop).id}/levels/", typed)
    [error] = page.context["forms"]["type"].non_field_errors()
    assert "availability" in error.lower()
    assert "typed" not in error


def test_a_chart_shows_a_gap_as_a_gap_and_marks_releases(locator, shop):  # noqa: F811
    monitor = proposed(locator, shop).monitor
    usage = {"checks": 1, "seconds": {"locate": 0.1}, "buckets": {"locate": {"141": 1}}}
    for minutes, release in ((55, "1"), (50, "1"), (5, "2")):
        at = timezone.now() - timedelta(minutes=minutes)
        Check.objects.create(monitor=monitor, at=at, release=release, outcome="passed", usage=usage)
    Monitor.objects.update(created_at=F("created_at") - timedelta(days=1))
    chart = charts.recent_chart(Monitor.objects.get(), "1h")
    assert [each.state for each in chart.slots][1:8] == ["passed", *["unchecked"] * 5, "passed"]
    assert chart.lines["mean"].count("M") == 2
    assert [release for _, release in chart.releases] == ["1", "2"]


def test_a_provider_is_asked_for_trials_once_until_it_answers(client, locator, shop, owner):  # noqa: F811
    client.force_login(shop)
    address = f"/api/v1/monitoring/{locator.id}/ask/"
    assert "already" in client.post(address).text
    consent.set_offer(locator, owner, "ask", False, 300)
    assert "Ask to try it" in client.get(f"/services/{locator.id}/facet/record/").text
    assert [client.post(address).status_code for _ in range(2)] == [202, 400]
    assert [each.subject for each in asking.unanswered(owner.organisation)] == [str(locator.id)]
    assert asking.unanswered(shop.organisation) == []
    consent.set_offer(locator, owner, "ask", False, 300)
    assert asking.unanswered(owner.organisation) == []


def test_maintenance_typed_in_another_zone_is_recorded_in_utc(client, locator, owner, shop):  # noqa: F811
    contract, day = proposed(locator, shop), timezone.now().date() + timedelta(days=2)
    client.force_login(owner)
    client.cookies["audition_zone"] = "Asia/Tokyo"
    typed = {"starts_at": f"{day}T20:00", "ends_at": f"{day}T21:30", "reason": "Disks"}
    client.post(reverse("monitoring", args=[locator.id]), {"way": "maintenance", **typed})
    told = f"Maintenance from {day:%-d %B %Y}, 11:00 to {day:%-d %B %Y}, 12:30 UTC: Disks"
    assert contract.events.get(text__startswith="Maintenance").text == told
    assert AuditEntry.objects.get(action="maintenance.planned").text == f"{locator}: {told}"


def test_maintenance_at_the_end_of_time_is_refused(client, locator, owner):  # noqa: F811
    client.force_login(owner)
    client.cookies["audition_zone"] = "America/Los_Angeles"
    typed = {"way": "maintenance", "ends_at": "9999-12-31T23:00", "reason": "Disks"}
    page = client.post(reverse("monitoring", args=[locator.id]), typed)
    assert "within a year from now" in words(page)


def test_a_mistyped_field_is_refused_and_nothing_is_done(client, locator, owner):  # noqa: F811
    client.force_login(owner)
    address, start = f"/api/v1/monitoring/{locator.id}/maintenance/", timezone.now() + timedelta(1)
    rest = {"ends_at": start + timedelta(hours=1), "reason": "Disks"}
    for kind in ("application/json", MULTIPART_CONTENT):
        assert client.post(address, {"start_at": start, **rest}, kind).json() == {
            "non_field_errors": ["There is no field 'start_at'. Did you mean 'starts_at'?"]
        }
    assert not locator.maintenance.exists()

    planned = client.post(address, {"starts_at": start, **rest}, "application/json").json()
    client.delete(f"{address}{planned['id']}/")
    assert AuditEntry.objects.get(action="maintenance.ended").text.endswith("was called off.")


def test_a_renewal_of_nothing_is_refused(client, locator, shop):  # noqa: F811
    client.force_login(shop)
    address = f"/api/v1/contracts/{proposed(locator, shop).id}/credentials/"
    assert "Give credentials or parameters" in client.post(address, {}, "application/json").text
    assert client.post(address, {"params": {"pin": "1"}}, "application/json").status_code == 200


def test_an_open_alert_is_no_breach_of_days_to_come(locator, shop):  # noqa: F811
    contract, today = proposed(locator, shop), timezone.now().date()
    reported(3, outage="It is gone.")
    later = today + timedelta(days=2)
    assert compliance.report(contract, today, later).verdict == "breached"
    assert compliance.report(contract, later, later).verdict == "unknown"


def test_a_contract_that_starts_later_is_first_checked_by_its_cron_line(locator, shop):  # noqa: F811
    day = timezone.now().date() + timedelta(days=3)
    terms = {"cron": "0 21 * * *", "time_zone": "Asia/Tokyo", "starts_on": day}
    noon = datetime(day.year, day.month, day.day, 12, tzinfo=UTC)
    assert timedelta() <= proposed(locator, shop, **terms).monitor.due_at - noon < MINUTE
    with pytest.raises(ValidationError, match="The last day comes before the first"):
        drafted(locator, shop, starts_on=day, ends_on=date(2020, 1, 1))


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ({"metric": "response_time", "limit": "150"}, "150 ms or 150 s"),
        ({"metric": "error_rate", "limit": "0.5"}, "0.5 %"),
        ({"metric": "availability", "limit": "99 %", "window": "30"}, "30 h or 30 d"),
    ],
)
def test_a_typed_objective_needs_its_unit(client, locator, shop, typed, advice):  # noqa: F811
    client.force_login(shop)
    address = f"/contracts/{drafted(locator, shop).id}/levels/"
    assert errors(client.post(address, {"way": "type", **typed})) == f"Add a unit, as in {advice}."
    advised = {"window" if "window" in typed else "limit": advice.partition(" or ")[0]}
    assert client.post(address, {"way": "type", **typed | advised}).status_code == 302
