"""What must hold whatever broke. Each check gives a complaint for every breach."""

from collections import Counter
from dataclasses import dataclass


@dataclass
class Outcome:
    """What the portal's `books` hold at the end, beside what the drill saw from outside."""

    books: dict
    services: set  # whose submission was accepted
    runs: set  # that were asked for and accepted
    endings: list  # run and ending, as seen between the faults
    changes: dict
    heard: dict
    refusals: Counter

    @property
    def auditions(self):
        return {key: each for key, each in self.books["runs"].items() if each["is_audition"]}


def is_faulty(name):
    return name.startswith("faulty")


def one_verdict_each(outcome):
    runs = outcome.books["runs"]
    counts = Counter(each["service"] for each in outcome.auditions.values())
    for name in outcome.services:
        if not counts[name] or (counts[name] > 1 and not name.startswith("relay")):
            yield f"{name} had {counts[name]} runs"
    yield from (f"run {key} is lost" for key in outcome.runs - runs.keys())
    for key, run in outcome.auditions.items():
        if not run["ending"][0] or run["is_stored_twice"]:
            yield f"run {key} has no verdict, or two"
    for key, ending in outcome.endings:
        if key not in runs or runs[key]["ending"] != ending:
            yield f"the verdict of run {key} was changed"


def right_certificates(outcome):
    certificates = outcome.books["certificates"]
    issued = Counter(each["run"] for each in certificates)
    for key, run in outcome.auditions.items():
        if (count := issued.pop(key, 0)) != (0 if is_faulty(run["service"]) else 1):
            yield f"{run['service']} has {count} certificates for one run: {run['summary']}"
    yield from (f"run {key} is no audition, and has a certificate" for key in issued)
    yield from (
        f"{e['service']} has a false certificate" for e in certificates if not e["is_sound"]
    )
    valid = Counter(each["service"] for each in certificates if each["status"] == "valid")
    for name in outcome.services:
        found = valid[name], outcome.books["listings"].get(name)
        if found != ((0, "denied") if is_faulty(name) else (1, "listed")):
            yield f"{name} has {found[0]} valid certificates, and is {found[1]}"


def every_alert_told(outcome):
    for name, changes in outcome.changes.items():
        if (heard := list(outcome.heard.get(name, {}).values())) != changes:
            yield f"{name} should have caused {changes}, and caused {heard}"


def nobody_blamed(outcome):
    for run in outcome.books["runs"].values():
        if run["ending"][0] == "failed" and run["service"].startswith(("correct", "relay")):
            yield f"{run['service']} failed: {run['summary']}"
    accused = {*outcome.books["alerts"], *outcome.books["breaches"]} - outcome.changes.keys()
    yield from (f"{name} was said to breach its contract" for name in accused)
    for status in outcome.refusals.keys() - {0, 503}:
        yield f"a good request was answered {status}"


PROMISES = (one_verdict_each, right_certificates, every_alert_told, nobody_blamed)
