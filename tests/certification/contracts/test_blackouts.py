from certification.alerts.models import Alert
from certification.contracts.models import Check
from certification.runs.recording import finish
from tests.actors.contractors import due_runs, offered, proposed, report_of, reported
from tests.actors.providers import provider


def test_no_provider_is_blamed_while_the_portal_reaches_nobody(owner, shop):
    providers = [owner, *map(provider, ("Second", "Third", "Fourth"))]
    services = [offered(each, f"http://127.0.0.1:{n}/") for n, each in enumerate(providers, 1)]
    for service in services:
        proposed(service, shop)

    reported(3, outage="No connection could be made.")
    assert not Alert.objects.exists()
    assert [each.outcome for each in Check.objects.all()[:8]] == ["gap"] * 8

    for _ in range(3):
        for run in due_runs():
            is_down = run.service == services[0]
            finish(run, report_of(outage="It is gone.") if is_down else report_of())
    assert [(each.service, each.kind) for each in Alert.objects.all()] == [(services[0], "outage")]
