from datetime import UTC, datetime, timedelta

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from certification.contracts import compliance, history, scheduler
from certification.contracts.models import Check, Monitor, Rollup
from certification.contracts.schedules import Schedule, schedule_of
from certification.runs.models import Run
from tests.actors.contractors import due_runs, proposed, reported


def test_cron_keeps_to_local_time_across_a_change_of_clocks():
    schedule = schedule_of(None, "0 9 * * *", "Europe/Rome")
    first = schedule.after(datetime(2027, 3, 27, tzinfo=UTC), phase=65)
    assert (first, schedule.after(first, 65)) == (
        datetime(2027, 3, 27, 8, 0, 5, tzinfo=UTC),
        datetime(2027, 3, 28, 7, 0, 5, tzinfo=UTC),
    )


def test_like_contracts_coincide_and_others_spread_out():
    now = datetime(2027, 1, 1, tzinfo=UTC)
    assert Schedule(300).after(now, 1_234) == Schedule(600).after(now, 1_234)
    assert len({Schedule(300).after(now, phase) for phase in range(300)}) == 300


@pytest.mark.parametrize(
    ("given", "field"),
    [
        ((1, "", "UTC"), "interval"),
        ((None, "* * * * * *", "UTC"), "cron"),
        ((None, "0 0 30 2 *", "UTC"), "cron"),
        ((60, "", "../Rome"), "time_zone"),
    ],
)
def test_a_bad_schedule_is_refused_by_field(given, field):
    with pytest.raises(ValidationError) as refusal:
        schedule_of(*given)
    assert list(refusal.value.error_dict) == [field]


def test_downtime_leaves_a_gap_and_one_check(locator, shop):
    monitor = proposed(locator, shop).monitor
    Monitor.objects.update(due_at=timezone.now() - timedelta(days=1), spread=timedelta(seconds=90))
    assert scheduler.run_pass() == 0
    assert len(due_runs()) == 1
    assert sorted(each.outcome for each in monitor.checks.all()) == ["gap", "pending"]
    assert len(due_runs()) == Run.objects.count() == 1


def test_one_subscribers_wait_for_quota_does_not_hold_up_another(locator, shop, outsider):
    proposed(locator, shop)
    proposed(locator, outsider)
    due_runs()
    Run.objects.update(waits_for="The daily quota is spent.")
    assert {run.organisation.name for run in due_runs()} == {"Shop", "Rival"}


def test_old_checks_are_rolled_up_and_the_report_stays_the_same(locator, shop):
    contract = proposed(locator, shop)
    reported(11)
    reported(outage="It is gone.")
    age = timedelta(days=40)
    for rows, field in ((Check, "at"), (Rollup, "at"), (Run, "finished_at")):
        for row in rows.objects.all():
            rows.objects.filter(id=row.id).update(**{field: getattr(row, field) - age})
    first_day = (timezone.now() - 2 * age).date()
    before = compliance.report(contract, first_day)
    history.forget_old_checks()
    history.merge_old_hours()
    assert (Check.objects.count(), Run.objects.count()) == (10, 10)
    assert not Rollup.objects.filter(is_daily=False)
    assert compliance.report(contract, first_day) == before
    assert (before.availability, before.verdict) == (pytest.approx(11 / 12), "kept")


def test_a_pass_looks_up_no_name_that_an_earlier_run_has(locator, shop, monkeypatch):
    proposed(locator, shop)
    reported()
    monkeypatch.setattr("socket.getaddrinfo", lambda *_, **__: pytest.fail("A look-up."))
    assert len(due_runs()) == 1
