"""Checked calls per client CPU-second: `audition run` against a zeep script."""

import argparse
import os
import platform
import resource
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from benchmarks.server import serving

HERE = Path(__file__).parent
TARGET = 5
CONNECTIONS = (1, 16)
ANSWER = (HERE / "answer.xml").read_text()
# The right text, and what stands in its place. No assertion reads the article: only the schema
# can object to it.
MISTAKES = {"wrong-total": ("41.00", "41.01"), "invalid-article": ("AR-0010", "ar-10")}


def audition(endpoint, calls, connections):
    program = Path(sys.executable).with_name("audition")
    options = ["--endpoint", endpoint, "--repeat", str(calls), "--concurrency", str(connections)]
    return [program, "run", HERE / "orders", "--strategy", "suite", *options]


def zeep(endpoint, calls, connections):
    return [sys.executable, HERE / "zeep_client.py", endpoint, str(calls), str(connections)]


CLIENTS = (audition, zeep)


@dataclass(frozen=True)
class Sample:
    steady: float  # calls per CPU-second, start-up subtracted
    whole: float  # the same, start-up included
    start_up: float  # CPU-seconds
    connections: int  # as the server counted them


def execute(command):
    """The result of a command, and the CPU-seconds that it used: user and system, all threads."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return result, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def show_that_mistakes_are_caught(server):
    for name, (_, wrong) in MISTAKES.items():
        for client in CLIENTS:
            result, _ = execute(client(server.endpoint(name), 1, 1))
            if result.returncode != 1 or wrong not in result.stdout:
                sys.exit(f"{client.__name__} missed {name}:\n{result.stdout}")
            print(f"{client.__name__} catches {name}.")


def cost(server, client, calls, connections):
    """The CPU-seconds of a run that passes, and the connections that it opened."""
    opened_before, served_before = server.counts()
    result, seconds = execute(client(server.endpoint("right"), calls, connections))
    opened, served = server.counts()
    if result.returncode:
        sys.exit(f"{client.__name__} did not pass the right answer:\n{result.stdout}")
    if served - served_before != calls:
        sys.exit(f"{client.__name__} made {served - served_before} calls, not {calls}.")
    return seconds, opened - opened_before


def sample(server, client, calls, connections):
    start_up, _ = cost(server, client, 1, connections)
    seconds, opened = cost(server, client, calls, connections)
    return Sample((calls - 1) / (seconds - start_up), calls / seconds, start_up, opened)


def spread(values, digits=0):
    low, middle, high = (f"{pick(values):,.{digits}f}" for pick in (min, median, max))
    return f"{middle} ({low} to {high})"


def compare(server, calls, connections, rounds):
    """Prints three rows of the table, and gives the median ratio."""
    samples = {client: [] for client in CLIENTS}
    for number in range(rounds):
        for client in reversed(CLIENTS) if number % 2 else CLIENTS:
            samples[client].append(sample(server, client, calls, connections))
    for client, taken in samples.items():
        row(
            client.__name__,
            f"{median(each.connections for each in taken):g}",
            spread([each.steady for each in taken]),
            spread([each.whole for each in taken]),
            f"{median(each.start_up for each in taken):.2f}",
        )
    pairs = list(zip(samples[audition], samples[zeep], strict=True))
    steady = [ours.steady / theirs.steady for ours, theirs in pairs]
    whole = [ours.whole / theirs.whole for ours, theirs in pairs]
    row("ratio", "", spread(steady, 1), spread(whole, 1), "")
    return median(steady)


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=10_000, help="for each client in each round")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    if arguments.calls < 1_000 or arguments.rounds < 1:
        parser.error("Ask for 1,000 calls and one round at least; fewer are lost in start-up.")
    wrong_answers = {name: ANSWER.replace(*mistake) for name, mistake in MISTAKES.items()}
    with serving({"right": ANSWER, **wrong_answers}) as server:
        show_that_mistakes_are_caught(server)
        print(f"\n{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
        print(f"Checked calls per client CPU-second: median (range) of {arguments.rounds} rounds\n")
        row("Client", "Connections", "Start-up subtracted", "Start-up included", "Start-up, s")
        row(*["---"] * 5)
        ratio = min(compare(server, arguments.calls, n, arguments.rounds) for n in CONNECTIONS)
    print(f"\nThe lower median ratio is {ratio:.1f}; the target is {TARGET}.")
    return int(ratio < TARGET)


if __name__ == "__main__":
    sys.exit(main())
