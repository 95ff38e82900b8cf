"""Sandbox jobs, as another app would write them."""

from certification.runs.job import told
from portal.network.client import fetch
from portal.network.messages import Request
from portal.sandbox.parent import ask


def pinging(files, options, supplies, times):
    def work(options):
        for number in range(times):
            fetch(Request("GET", f"{options.endpoint}/{ask(number)}"), options.policy)
            yield "pinged", number
        yield "report", {"verdict": "passed", "summary": "Pinged.", "params": dict(options.params)}

    return told(work, options, supplies)
