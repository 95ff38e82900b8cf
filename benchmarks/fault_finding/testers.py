"""Each tester takes a service, its endpoint and a seed, and gives its complaints.

Complaints map what was reported to the server's number for the first call that showed it.
"""

import json
import signal
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.fault_finding.service import CALL_NUMBER
from benchmarks.fault_finding.walks import all_transitions, random_walk
from certification.engine.events import Found
from certification.engine.options import DEFAULT_BUDGET, Options
from certification.engine.run import audition
from portal.network.policy import LOOPBACK
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.specification import read_specification
from tests.support.processes import running, wait_until

SECONDS = 600
SCHEMATHESIS = Path(sys.prefix, "compare/bin/schemathesis")
CONFIGURATION = Path(__file__).with_name("schemathesis.toml")


def _with_engine(run, service, endpoint, seed):
    specification = read_specification(Bundle.from_paths([service.folder()]))
    # No hard limit: a finding near the end of the budget must still get its replay.
    options = Options(endpoint=endpoint, policy=LOOPBACK, side_effects=True, seed=seed)
    *events, finished = run(specification, options)
    told = [each.finding for each in events if isinstance(each, Found)]
    return {
        final.key: min(_call_number(each) for each in told if each.key == final.key)
        for final in finished.report.findings
        if final.level == "must"
    }


def _call_number(finding):
    headers = finding.steps[-1].exchange.response_headers
    return next(int(value) for name, value in headers if name.lower() == CALL_NUMBER)


def schemathesis(service, endpoint, seed):
    """It has no limit on calls, so it is given time to spare and interrupted at ours."""
    with tempfile.TemporaryDirectory() as scratch:
        log, output = Path(scratch, "events.ndjson"), Path(scratch, "output.txt")
        command = [SCHEMATHESIS, "--config-file", CONFIGURATION, "run"]
        command += [service.folder() / "openapi.yaml", "--url", endpoint, "--seed", str(seed)]
        command += ["--checks", "all", "--max-time", str(SECONDS), "--report-ndjson-path", log]
        with output.open("w") as file, running(command, cwd=scratch, stdout=file) as process:
            wait_until(
                lambda: service.calls >= DEFAULT_BUDGET or process.poll() is not None, SECONDS
            )
            process.send_signal(signal.SIGINT)
            process.wait()
        events = list(map(json.loads, log.read_text().splitlines())) if log.exists() else []
        # A run that broke off must not pass for one that found nothing.
        names = {name for event in events for name in event}
        if "EngineFinished" not in names or names & {"FatalError", "NonFatalError"}:
            raise RuntimeError(f"Schemathesis did not run cleanly:\n{output.read_text()}")
    scenarios = (each["ScenarioFinished"] for each in events if "ScenarioFinished" in each)
    failures = [failure for each in scenarios for failure in _failures(each["recorder"])]
    return dict(sorted(failures, reverse=True))  # the lowest number comes last, and stays


def _failures(recorder):
    for key, checks in recorder.get("checks", {}).items():
        for check in (each for each in checks if each["status"] == "failure"):
            case, response = (
                recorder["cases"][key]["value"],
                recorder["interactions"][key]["response"],
            )
            name = f"{check['name']} {case['method']} {case['path']} {response['status_code']}"
            yield name, int(response["headers"][CALL_NUMBER][0])


TESTERS = {
    "Audition": partial(_with_engine, audition),
    "All-transitions walk": partial(_with_engine, all_transitions),
    "Random walk": partial(_with_engine, random_walk),
    "Schemathesis": schemathesis,
}
