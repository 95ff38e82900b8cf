"""Time and memory at ten times the size, in operations, states, cases, calls and message size."""

import argparse
import io
import multiprocessing
import re
import resource
import shlex
import sys
import tempfile
from contextlib import chdir, nullcontext, redirect_stderr, redirect_stdout
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from time import process_time

from benchmarks.calls.measuring import table
from benchmarks.features.subjects import Subject, mocked
from portal.cli.main import main as audition
from portal.cli.usage import parser_for

GROWTH = 10
MOST_GROWTH = 20
# Less than this is noise, and counts as this much.
LEAST_SECONDS, LEAST_MEGABYTES = 0.02, 5

RUN = "run specification --endpoint {endpoint} --json report.json"
SUITE = f"{RUN} --strategy suite"
SAMPLE = "sample specification --out samples"
INSPECT = "inspect specification"
SOAP = Subject(operations=50, states=0, cases=0)
REST = replace(SOAP, is_rest=True)
PROTOCOL, CASES = Subject(states=10, cases=0), Subject(cases=100)
MESSAGES = Subject(items=100)
# What grows, and a command: the subject at its usual size, and the command line.
ROWS = {
    ("operations", "inspect, SOAP"): (SOAP, INSPECT),
    ("operations", "inspect, REST"): (REST, INSPECT),
    ("operations", "sample, SOAP"): (SOAP, SAMPLE),
    ("operations", "sample, REST"): (REST, SAMPLE),
    ("operations", "init"): (SOAP, "init specification --out started"),
    ("operations", "run, SOAP"): (SOAP, RUN),
    ("operations", "run, REST"): (REST, RUN),
    ("operations", "run, with a protocol"): (replace(SOAP, operations=20, states=10), RUN),
    ("states", "inspect"): (PROTOCOL, INSPECT),
    ("states", "export"): (PROTOCOL, "export specification --to svg --out p.svg"),
    ("states", "run"): (PROTOCOL, RUN),
    ("cases", "inspect"): (CASES, INSPECT),
    ("cases", "run"): (CASES, f"{SUITE} --junit report.xml --html report.html"),
    ("cases", "minimise"): (replace(CASES, cases=4), "minimise specification --out small.yaml"),
    ("calls", "run"): (Subject(), SUITE + " --repeat {repeat}"),
    ("items", "sample"): (MESSAGES, SAMPLE),
    ("items", "run, SOAP"): (MESSAGES, SUITE),
    ("items", "run, REST"): (replace(MESSAGES, is_rest=True), SUITE),
}
CALLS = 300
TITLES = {"items": "items in a message"}


def cost(folder, line):
    """CPU-seconds, and the megabytes by which the process grew."""
    before, started = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, process_time()
    with chdir(folder), redirect_stdout(said := io.StringIO()), redirect_stderr(said):
        status = audition(shlex.split(line))
    if status:
        raise RuntimeError(f"`audition {line}` exited with {status}:\n{said.getvalue()[-2000:]}")
    grown = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
    return process_time() - started, grown / 1_000


def measured(subject, line, calls):
    """In a fresh process, since peak memory never falls. It inherits this one's imports."""
    with tempfile.TemporaryDirectory() as folder:
        specification = subject.write(Path(folder))
        service = mocked(specification) if "{endpoint}" in line else nullcontext(("", None))
        with service as (endpoint, _), multiprocessing.get_context("fork").Pool(1) as pool:
            repeat = calls // max(2 * subject.cases, 1)
            return pool.apply(cost, (folder, line.format(endpoint=endpoint, repeat=repeat)))


def compared(what, subject, line):
    """The usual size, and the costs at that and at ten times as much."""
    if what == "calls":
        return CALLS, measured(subject, line, CALLS), measured(subject, line, CALLS * GROWTH)
    size = getattr(subject, what)
    larger = replace(subject, **{what: size * GROWTH})
    return size, measured(subject, line, CALLS), measured(larger, line, CALLS)


def rows(only, misses):
    for (what, command), (subject, line) in ROWS.items():
        if not re.search(only, f"{what} {command}"):
            continue
        size, (seconds, memory), (more_seconds, more_memory) = compared(what, subject, line)
        time_ratio = more_seconds / max(seconds, LEAST_SECONDS)
        memory_ratio = more_memory / max(memory, LEAST_MEGABYTES)
        if max(time_ratio, memory_ratio) > MOST_GROWTH:
            misses.append(f"{command} with more {what}")
        yield (
            *(f"{size:,} to {size * GROWTH:,} {TITLES.get(what, what)}", command),
            *(f"{seconds:.2f} to {more_seconds:.2f}", f"{time_ratio:.1f}"),
            *(f"{memory:.0f} to {more_memory:.0f}", f"{memory_ratio:.1f}"),
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="a pattern for the rows, such as 'states run'")
    only, misses = parser.parse_args().only, []
    # Start-up would hide the growth.
    parser_for()
    import_module("certification.runs.warmth")
    headings = "Size", "Command", "CPU, s", "Ratio", "Memory added, MB", "Ratio"
    table("Growth", headings, rows(only, misses))
    print(f"\nRatios above {MOST_GROWTH}: {'; '.join(misses) or 'none'}.")
    return int(bool(misses))


if __name__ == "__main__":
    sys.exit(main())
