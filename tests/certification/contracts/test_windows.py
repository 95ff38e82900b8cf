from datetime import timedelta

from django.db.models import F

from certification.alerts.models import Alert
from certification.contracts import agreeing, drafting
from certification.contracts.models import Check, Monitor
from certification.engine.levels.usage import Usage
from certification.runs.recording import finish
from tests.actors.contractors import drafted, due_runs, report_of, reported


def agreed(service, user, metric, limit, window):
    contract = drafted(service, user)
    drafting.add_objective(contract, user, metric, limit, window=window)
    agreeing.propose(contract, user)


def standing():
    return sorted(Alert.objects.filter(resolved_at=None).values_list("kind", flat=True))


def answered_in(seconds):
    usage = Usage(checks=1, calls=20)
    for _ in range(usage.calls):
        usage.time("locate", seconds)
    [run] = due_runs()
    finish(run, report_of() | {"usage": vars(usage)})


def test_outages_too_short_to_confirm_raise_one_alert_when_they_miss_the_level(locator, shop):
    agreed(locator, shop, "availability", "99.5\N{NO-BREAK SPACE}%", "1 H")
    for expected in ([], ["level"], ["level"]):
        reported(outage="It is gone.")
        reported(2)
        assert standing() == expected
    assert "Measured 50%; the objective is that the availability" in Alert.objects.get().reason
    Check.objects.update(at=F("at") - timedelta(hours=2))
    reported()
    assert not standing()


def test_a_short_outage_early_in_a_long_window_is_one_alert(locator, shop):
    agreed(locator, shop, "availability", "99.5%", "30 d")
    reported(4, outage="It is gone.")
    assert standing() == ["outage"]


def test_an_outage_that_spends_the_whole_window_misses_the_level_too(locator, shop):
    agreed(locator, shop, "availability", "99.5%", "5 min")
    Monitor.objects.update(created_at=F("created_at") - timedelta(minutes=5))
    reported(2, outage="It is gone.")
    assert standing() == ["level", "outage"]


def test_a_latency_over_a_window_alerts_while_the_service_is_slow(locator, shop):
    agreed(locator, shop, "response_time", "100 ms", "1 h")
    for seconds, expected in ((0.01, []), (0.15, []), (0.9, []), (0.9, ["slowness"])):
        answered_in(seconds)
        assert standing() == expected
    answered_in(0.01)
    answered_in(0.01)
    assert not standing()


def test_the_errors_of_one_check_alone_raise_nothing(locator, shop):
    agreed(locator, shop, "error_rate", "1%", "1 d")
    for expected in ([], ["level"]):
        [run] = due_runs()
        finish(run, report_of() | {"usage": {"checks": 1, "calls": 20, "errors": 8}})
        assert standing() == expected
