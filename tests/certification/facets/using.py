"""What users do with a facet."""

from django.test import Client

from certification.facets import recordings
from certification.runs.conduct import conduct
from certification.runs.models import OPEN, Run

LEVELS = "levels: Speed\nobjectives:\n  - {objective: quick, response_time: 150 ms}\n"
PINNED = """
suite: Secret plans  # ours
soft: {locate: [result.country]}
cases:
  - case: Rome
    steps:
      - call: locate
        inputs: {address: 79.20.1.1}
        answer: {country: EU, description: Europe}
        ignore: {result.servedAt: follows the clock}
"""


def browser(user=None):
    client = Client()
    if user:
        client.force_login(user)
    return client


def work():
    while run := Run.objects.filter(OPEN).first():
        conduct(run.id)


def finished(recording):
    recordings.finish(recording)
    work()
    recording.refresh_from_db()
    return recording.suite
