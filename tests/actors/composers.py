"""Processes and their jobs, for tests that use the portal's database."""

from functools import cache

from certification.jobs import queue
from certification.jobs.conduct import conduct
from certification.processes import repository, uploading
from registry.specifications.reading import Upload
from tests.certification.engine.processes.making import LOAN

SMALL_LOAN = """# Typed by Ada.
case: a small loan
steps:
  - send: customer.apply
    values: {body: {name: Ada, amount: 9999}}
  - answer: assessor.assess
    values: {body: low}
expect:
  outcome: completed
  path: ["IsSmall:then", "IsSafe:then"]
"""


def loan_files(threshold=b"10000"):
    files = sorted(LOAN.iterdir())
    return [(each.name, each.read_bytes().replace(b"10000", threshold)) for each in files]


@cache
def loan_reading(*more):
    return uploading.read_upload(Upload([*loan_files(), *more]))


def uploaded(user, *more):
    """With one case, and without its analysis."""
    version = uploading.create(user, loan_reading(*more))
    queue.cancel(version.jobs.get())
    repository.write(version.process, SMALL_LOAN)
    return version


def conducted(job):
    conduct(job.id)
    job.refresh_from_db()
    return job
