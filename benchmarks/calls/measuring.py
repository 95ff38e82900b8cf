"""What a client's process costs, and how the figures are shown."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from psutil import NoSuchProcess, Process

AUDITION = Path(sys.executable).with_name("audition")


@dataclass(frozen=True)
class Execution:
    status: int
    output: str
    seconds: float  # of CPU: user and system, all threads
    kilobytes: int  # resident, at the most


def execute(command, **options):
    """Takes the options of `subprocess.Popen`."""
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(list(map(str, command)), **streams, **options) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    return Execution(process.returncode, output, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)


def cpu_of(pid):
    """A process's own seconds and those of all its descendants, whether they have ended or not."""
    try:
        process = Process(pid)
        return sum(process.cpu_times()[:4]) + sum(cpu_of(each.pid) for each in process.children())
    except NoSuchProcess:  # it has just ended
        return 0


@dataclass(frozen=True)
class Sample:
    calls: int  # as the server counted them
    seconds: float
    start_up: float

    @property
    def steady(self):
        """Calls per CPU-second, start-up subtracted."""
        return self.calls / (self.seconds - self.start_up)

    @property
    def whole(self):
        return self.calls / self.seconds


def in_turn(clients, round_number):
    """Every other round goes backwards, so that no client always follows the same one."""
    return list(clients)[:: -1 if round_number % 2 else 1]


def ratios(ours, theirs):
    """Each is taken within its round."""
    return [one.steady / other.steady for one, other in zip(ours, theirs, strict=True)]


def spread(values, digits=0):
    low, middle, high = (f"{pick(values):,.{digits}f}" for pick in (min, median, max))
    return f"{middle} ({low} to {high})"


def figures(samples):
    """The cells under `FIGURES`."""
    return (
        f"{median(each.calls for each in samples):,.0f}",
        spread([each.steady for each in samples]),
        spread([each.whole for each in samples]),
        f"{median(each.start_up for each in samples):.2f}",
    )


FIGURES = ("Calls", "Start-up subtracted", "Start-up included", "Start-up, s")


def table(title, headings, rows):
    print(f"\n{title}\n")
    for cells in (headings, ["---"] * len(headings), *rows):
        print("|", " | ".join(map(str, cells)), "|", flush=True)
