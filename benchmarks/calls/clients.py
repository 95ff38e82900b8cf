"""The programs that play the order suite."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks.calls.measuring import AUDITION
from benchmarks.calls.orders import SOAP, STYLES

PEERS = Path(__file__).with_name("peers")


@dataclass(frozen=True)
class Client:
    """`calls` are for small and for large answers: enough to stand clear of its start-up."""

    name: str
    command: Callable
    calls: tuple[int, int]
    styles: tuple = STYLES
    validates: bool = True


def _audition(style, endpoint, calls, connections):
    options = ["--endpoint", endpoint, "--repeat", calls, "--concurrency", connections]
    return [AUDITION, "run", style.specification, "--strategy", "suite", *options]


def _k6(reading, style, endpoint, calls, connections):
    given = {"STYLE": style.name, "ENDPOINT": endpoint, "CALLS": calls, "CONNECTIONS": connections}
    variables = [f"--env={name}={value}" for name, value in given.items()]
    quiet = ["--quiet", "--no-color", "--no-usage-report", "--address="]
    return ["k6", "run", *quiet, *variables, f"--env=READING={reading}", PEERS / "k6.js"]


def _zeep(_style, endpoint, calls, connections):
    return [sys.executable, PEERS / "zeep_client.py", endpoint, calls, connections]


def _bare(style, endpoint, calls, connections):
    return [sys.executable, PEERS / "bare.py", style.name, endpoint, calls, connections]


OURS = Client("Audition", _audition, (40_000, 256))
K6 = Client("k6", partial(_k6, "text"), (16_000, 512), validates=False)
K6_PARSING = Client("k6, parsing", partial(_k6, "tree"), (8_000, 32), (SOAP,), validates=False)
ZEEP = Client("zeep", _zeep, (1_600, 16), styles=(SOAP,))
CEILING = Client("ceiling", _bare, (40_000, 256))
CLIENTS = (OURS, K6, K6_PARSING, ZEEP, CEILING)
