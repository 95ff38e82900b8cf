"""Counts false alerts on a simulated steady service, and doublings of latency that are missed."""

import argparse
import sys
from random import Random

from certification.engine.levels.baseline import Aims
from certification.engine.levels.breaches import REMEMBERED, Kind, Signs, breaches
from certification.engine.levels.judging import bounded, further_samples, judge
from registry.descriptions.formats.agreements.model import Metric, Objective

CHECKS = 10_000
SIGMA, STRAY_SHARE, STRAY_FACTOR = 0.25, 0.01, 5
MOST_MISSED = 0.001


class Simulation:
    """A service with log-normal latency and stray slow calls, checked as a contract checks one."""

    def __init__(
        self, seed: int, percentile: float | None = None, metric: Metric = "response_time"
    ) -> None:
        self.random, self.median, self.alerts = Random(seed), 0.1, 0
        aim = Objective(name="speed", metric=metric, case="S: c", percentile=percentile)
        self.objective = bounded(aim, self._calls(Aims(percentile=percentile).samples))
        self.series: list[Signs] = []
        self.standing: set[Kind] = set()

    def run(self, checks: int) -> "Simulation":
        for _ in range(checks):
            seconds: list[float] = []
            while more := further_samples(self.objective, seconds):
                seconds += self._calls(more)
            is_slow = judge(self.objective, seconds).status == "breached"
            self.series = [
                *self.series[1 - REMEMBERED :],
                {"slowness": "bad" if is_slow else "good"},
            ]
            before, self.standing = self.standing, breaches(self.series, self.standing)
            self.alerts += len(self.standing - before)
        return self

    def catches_a_doubling(self) -> bool:
        self.median *= 2
        return self.run(3).standing == {"slowness"}

    def _calls(self, number: int) -> list[float]:
        draw = self.random
        usual = (self.median * draw.lognormvariate(0, SIGMA) for _ in range(number))
        return [each * (STRAY_FACTOR if draw.random() < STRAY_SHARE else 1) for each in usual]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--series", type=int, default=100, help=f"of {CHECKS:,} checks each")
    series, is_met = parser.parse_args().series, True
    for title, percentile in (("Mean plus 50%", None), ("95th percentile", 95)):
        alerts = [Simulation(seed, percentile).run(CHECKS).alerts for seed in range(series)]
        trials = [
            Simulation(seed, percentile).run(3).catches_a_doubling() for seed in range(100 * series)
        ]
        print(f"| {title} | {sum(alerts)} | {trials.count(False)} |")
        is_met &= max(alerts) <= 1 and trials.count(False) <= MOST_MISSED * len(trials)
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
