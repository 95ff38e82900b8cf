"""What this process counts. A label holds a word of ours, and never one of a user's."""

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Histogram,
    ProcessCollector,
    disable_created_metrics,
)

disable_created_metrics()  # type: ignore[no-untyped-call]

OWN = CollectorRegistry()
ProcessCollector(registry=OWN)
REQUESTS = Counter("audition_requests", "Requests answered.", ["route", "status"], registry=OWN)
REQUEST_SECONDS = Histogram("audition_request_seconds", "Time to answer a request.", registry=OWN)
TASKS = Counter("audition_tasks", "Tasks finished.", ["task", "outcome"], registry=OWN)
VERDICTS = Counter("audition_verdicts", "Runs finished.", ["verdict"], registry=OWN)
CALLS = Counter("audition_calls", "Calls made by finished runs.", registry=OWN)
