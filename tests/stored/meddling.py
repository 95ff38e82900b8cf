"""What the drills do to a portal, and ask of it, beside its own processes."""

from datetime import timedelta
from time import sleep

from django.utils import timezone

from certification.contracts.models import Check, Monitor
from certification.runs.models import Run


def skip_to_the_retests():
    """A certificate is tested daily. A contract's turn comes by itself."""
    now = timezone.now()
    Monitor.objects.filter(contract=None, due_at__isnull=False).update(due_at=now)
    return now


def checked_since(moment):
    sleep(0.5)
    passed = Check.objects.filter(run__finished_at__gt=moment, outcome="passed")
    return len(set(passed.values_list("monitor")))


def add_awkward_values():
    details = {"exact": [0.1 + 0.2, 1e-320, 2**80], "empty": None, "text": '𝄞 \\u0000 "%s"\r\n'}
    moment = timezone.now().replace(microsecond=1)
    Run.objects.filter(purpose="replay").update(details=details, seconds=1 / 3, started_at=moment)
    Monitor.objects.update(spread=timedelta(days=1, microseconds=1))
