"""What limits that are never reached cost a run in the portal, in CPU time."""

import argparse
import os
import sys
import tempfile
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from statistics import median
from time import process_time

import django
from django.core.management import call_command

from benchmarks.server import serving
from benchmarks.timed_job import timed
from tests.support.programs import private_redis

HERE = Path(__file__).parent
TARGET = 0.10
AMPLE = {"rate": 200_000, "in_flight": 1_000, "daily": 1_000_000_000}


def ample(*scopes):
    return {f"{scope}_{name}": value for scope in scopes for name, value in AMPLE.items()}


class Bench:
    """One service, whose one-call suite is run many times in the sandbox, as a worker does it."""

    def __init__(self, endpoint, calls):
        # These need Django to be set up.
        from certification.runs import purposes
        from portal.network.policy import LOOPBACK
        from registry.specifications.reading import Upload
        from registry.specifications.uploads import read_upload
        from tests.actors.providers import provider, submitted

        self._sandbox = heard = {}

        class Repeated(purposes.Kind):
            def plan(self, run):
                plan = super().plan(run)
                options = replace(plan.options, strategies=("suite",), repeat=calls)
                return replace(
                    plan, options=options, job=timed, hear=heard.__setitem__, can_pause=True
                )

        purposes.register("benchmark", Repeated())
        files = [(each.name, each.read_bytes()) for each in (HERE / "orders").iterdir()]
        self.user, self.calls = provider("Bench"), calls
        self.service = submitted(self.user, endpoint, read_upload(Upload(files), LOOPBACK))
        self.service.runs.all().delete()

    def seconds(self, is_limited):
        from certification.limits.models import Defaults, ServiceLimit
        from certification.limits.setting import limit_service
        from certification.runs.conduct import conduct
        from certification.runs.queue import enqueue

        Defaults.objects.all().delete()
        ServiceLimit.objects.all().delete()
        if is_limited:
            Defaults.objects.create(**ample("user", "organisation", "host"))
            limit_service(self.user, self.service, ample("service"))
        run = enqueue(self.service, "benchmark", self.user)
        began = process_time()
        conduct(run.id)
        seconds = process_time() - began
        run.refresh_from_db()
        if (run.verdict, run.calls) != ("passed", self.calls):
            sys.exit(f"The run was {run.verdict} after {run.calls} calls: {run.summary}")
        return seconds + self._sandbox.pop("cpu")


def compare(bench, rounds):
    """Prints the two speeds, and gives the median share of the speed that is lost."""
    taken = {False: [], True: []}
    for number in range(rounds):
        for is_limited in (True, False) if number % 2 else (False, True):
            taken[is_limited].append(bench.seconds(is_limited))
    for is_limited, title in ((False, "No limit"), (True, "Twelve limits, none reached")):
        print(f"{title}: {bench.calls / median(taken[is_limited]):,.0f} calls a CPU-second")
    return median(1 - free / limited for free, limited in zip(*taken.values(), strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=20_000, help="in each run")
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--store", choices=("memory", "redis"), default="memory")
    arguments = parser.parse_args()
    answers = {"right": (HERE / "answer.xml").read_text()}
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(answers) as server,
        private_redis(folder) if arguments.store == "redis" else nullcontext("") as redis,
    ):
        os.environ.update(
            DJANGO_SETTINGS_MODULE="portal.settings",
            DATABASE_URL="",
            REDIS_URL=redis,
            AUDITION_DATA=folder,
            AUDITION_ALLOW_NETWORK="127.0.0.0/8",
        )
        django.setup()
        call_command("migrate", verbosity=0)
        cost = compare(Bench(server.endpoint("right"), arguments.calls), arguments.rounds)
    print(f"The limits cost {cost:.1%} of the speed; the target is under {TARGET:.0%}.")
    return int(cost >= TARGET)


if __name__ == "__main__":
    sys.exit(main())
