"""Tells the log and the metrics of a run's end."""

import logging

from certification.runs.models import Run, Verdict
from portal.telemetry import logs, metrics

logger = logging.getLogger(__name__)

for verdict in Verdict.values:
    metrics.VERDICTS.labels(verdict)  # a count that begins at one shows no increase


def tell_of_end(run: Run) -> None:
    metrics.VERDICTS.labels(run.verdict).inc()
    metrics.CALLS.inc(run.calls)
    level = logging.WARNING if run.verdict == Verdict.ERROR else logging.INFO
    with logs.about(run_id=run.id, purpose=run.purpose, verdict=run.verdict, calls=run.calls):
        logger.log(level, "The run has finished.")
