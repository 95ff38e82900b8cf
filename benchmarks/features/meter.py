"""Keeps what each feature cost through each interface, at each size."""

import re
import shlex
import sys
from collections import defaultdict
from contextlib import contextmanager
from time import perf_counter

from benchmarks.calls.measuring import AUDITION, cpu_of, execute


class Meter:
    def __init__(self, only):
        self._only = only
        self.costs = defaultdict(list)  # CPU-seconds and elapsed seconds, for each size

    def wants(self, feature):
        return bool(re.search(self._only, feature, re.IGNORECASE))

    @contextmanager
    def timed(self, feature, interface, server=None):
        """Counts the CPU time of the `server` process, and that of the commands in the list."""
        commands, before, started = [], cpu_of(server.pid) if server else 0, perf_counter()
        yield commands
        served = cpu_of(server.pid) - before if server else 0
        self.note(feature, interface, served + sum(each.seconds for each in commands), started)

    def note(self, feature, interface, cpu, started):
        self.costs[feature, interface].append((cpu, perf_counter() - started))
        print(f"{feature}, {interface}: {cpu:.2f} CPU s", file=sys.stderr)

    def command(self, feature, line, status=0, server=None, **options):
        with self.timed(feature, "Command", server) as commands:
            commands.append(audition(line, status, **options))


def audition(line, status=0, **options):
    """A command that did not do its work must not pass for a fast one."""
    done = execute([AUDITION, *shlex.split(line)], **options)
    if done.status != status:
        sys.exit(f"`audition {line}` exited with {done.status}:\n{done.output[-2000:]}")
    return done
