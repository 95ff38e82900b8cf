"""The features that need no portal. Each command runs in the folder of a `Subject`."""

from dataclasses import replace

from benchmarks.features.meter import audition
from benchmarks.features.subjects import mocked

ALONE = {
    "Start-up: help": "--help",
    "Start-up: a command's help": "run --help",
    "Reading SOAP": "inspect specification",
    "Reading REST": "inspect rest/specification",
    "Sampling SOAP": "sample specification --out samples",
    "Sampling REST": "sample rest/specification --out rest/samples",
    "Starting a specification": "init specification/api.wsdl --out started",
    "Drawing a protocol": "export specification --to svg",
    "Minimising a suite": "minimise specification",
    "Strength, 10 mutants": "strength specification --mutants 10",
    "Matching": "match required/specification specification --json",
    "Process: paths": "process paths process --max-paths 20",
    "Process: cases for all branches": "process test process --cover branches",
    "Process: drawing": "process draw process",
}
CALLING = {
    "Suite strategy": "run specification --strategy suite",
    "Disciplined strategy": "run specification --strategy disciplined",
    "Malicious strategy": "run specification --strategy malicious",
    "Audition, with reports": "run specification --html r.html --junit r.xml --json r.json",
    "Recording": "record specification --out recorded.suite.yaml",
    "Service levels": "levels measure specification --out levels.yaml --plays 30",
}
MOCK, SHRINKING = "Mock, 500 calls", "Audition of a faulty service, with shrinking"
MOCK_CALLS = 500


def prepare(subject, folder):
    subject.write(folder)
    replace(subject, is_rest=True).write(folder / "rest")
    replace(subject, is_faulty=True).write(folder / "faulty")
    replace(subject, operations=3, states=0, cases=0).write(folder / "required")


def time_commands(meter, subject, folder, endpoint, mock):
    lines = ALONE | {name: f"{line} --endpoint {endpoint}" for name, line in CALLING.items()}
    for feature, line in lines.items():
        if meter.wants(feature):
            meter.command(feature, line, cwd=folder)
    if meter.wants(MOCK):
        with meter.timed(MOCK, "Command", mock):
            call(subject, folder, endpoint, MOCK_CALLS)
    if meter.wants(SHRINKING):
        with mocked(folder / "faulty/specification") as (faulty, _):
            meter.command(SHRINKING, f"run specification --endpoint {faulty}", 1, cwd=folder)


def call(subject, folder, endpoint, calls):
    """Each case makes two calls."""
    options = f"--strategy suite --repeat {calls // 2 // subject.cases} --concurrency 1"
    audition(f"run specification {options} --endpoint {endpoint}", cwd=folder)
