"""The whole portal's metrics, the same from whichever web server is asked.

Queues are counted in the database. Each process leaves its own counters there, and they are shown
apart, so that one that restarts resets only its own.
"""

from collections.abc import Iterator

from prometheus_client import CollectorRegistry, Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily as Gauge
from prometheus_client.parser import text_string_to_metric_families
from prometheus_client.registry import Collector

from certification.supervision.models import Presence, Role
from certification.supervision.overview import Overview, overview


class WholePortal(Collector):
    def collect(self) -> Iterator[Metric]:
        now = overview()
        yield from _of_the_portal(now)
        yield from _of_processes([each for each in now.processes if not each.is_silent])


def exposition() -> bytes:
    registry = CollectorRegistry()
    registry.register(WholePortal())
    return generate_latest(registry)


def _of_the_portal(now: Overview) -> Iterator[Metric]:
    length = Gauge("audition_queue_length", "Unfinished work.", labels=["queue", "state"])
    wait = Gauge("audition_queue_wait_seconds", "The longest wait of due work.", labels=["queue"])
    for queue in now.queues:
        for state in ("running", "waiting", "put_off"):
            length.add_metric([queue.name, state], getattr(queue, state))
        wait.add_metric([queue.name], queue.longest_wait)
    well = Gauge("audition_processes", "Processes that are well.", labels=["role"])
    for role in Role.values:
        well.add_metric([role], sum(e.role == role and e.is_well for e in now.processes))
    yield from (length, wait, well)
    yield Gauge("audition_stuck_runs", "Runs that seem stuck.", now.stuck_runs)
    yield Gauge("audition_troubles", "Warnings on the operator's page.", len(now.troubles))


def _of_processes(processes: list[Presence]) -> Iterator[Metric]:
    merged: dict[str, Metric] = {}
    for process in processes:
        whose = {"role": process.role, "process": process.name}
        for own in text_string_to_metric_families(process.metrics):
            family = merged.setdefault(own.name, Metric(own.name, own.documentation, own.type))
            for sample in own.samples:
                family.add_sample(sample.name, sample.labels | whose, sample.value)
    yield from merged.values()
