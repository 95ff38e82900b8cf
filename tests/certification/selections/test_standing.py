from datetime import timedelta
from uuid import uuid4

from django.core.cache import cache
from django.utils import timezone

from certification.alerts.models import Alert
from certification.contracts import maintenance
from certification.selections import standing
from portal.demo.examples.host import ExampleHost
from registry.services.listing import set_status
from registry.services.models import Status
from tests.actors.integrators import on_offer, searched, worked_off
from tests.actors.providers import auditioned


def test_the_look_up_follows_alerts_maintenance_the_listing_and_silence(owner, shop, examples):
    spare = on_offer(owner, examples, name="Spare")
    with ExampleHost() as host:
        chosen = on_offer(owner, host)
        auditioned(chosen)
        search = searched(shop)
        worked_off()
        search.candidates.filter(service=spare).update(seconds=1)

        def best():
            cache.clear()
            found = standing.best(search)
            return found and found.service

        alert = Alert.objects.create(service=chosen, subject=uuid4(), kind="outage")
        assert best() == chosen  # a stranger's contract does not count
        Alert.objects.update(subject=chosen.certificates.get().id)
        assert best() == spare
        alert.delete()
        window = maintenance.plan(chosen, owner, timezone.now() + timedelta(hours=1), "Disks")
        assert best() == spare
        window.delete()
        assert best() == chosen
    assert best() == spare
    assert [each.state for each in standing.standings_in(search)] == ["suitable", "down"]
    set_status(spare, Status.SUSPENDED)
    assert best() is None
