"""A service with log-normal latency and stray slow calls, checked as a contract checks one."""

from random import Random

from certification.engine.levels.baseline import Aims
from certification.engine.levels.breaches import REMEMBERED, breaches
from certification.engine.levels.judging import bounded, further_samples, judge
from registry.descriptions.agreements.model import Objective


class Simulation:
    def __init__(self, seed, percentile=None, metric="response_time", median=0.1):
        self.random, self.median = Random(seed), median
        aim = Objective(name="speed", metric=metric, case="S: c", percentile=percentile)
        self.objective = bounded(aim, self.calls(Aims(percentile=percentile).samples))
        self.series, self.standing, self.alerts = [], set(), 0

    def calls(self, number):
        draw = self.random
        return [
            self.median * draw.lognormvariate(0, 0.25) * (5 if draw.random() < 0.01 else 1)
            for _ in range(number)
        ]

    def run(self, checks):
        for _ in range(checks):
            seconds = []
            while more := further_samples(self.objective, seconds):
                seconds += self.calls(more)
            is_slow = judge(self.objective, seconds).status == "breached"
            self.series = [
                *self.series[1 - REMEMBERED :],
                {"slowness": "bad" if is_slow else "good"},
            ]
            before, self.standing = self.standing, breaches(self.series, self.standing)
            self.alerts += len(self.standing - before)
        return self

    def catches_a_doubling(self):
        self.median *= 2
        return self.run(3).standing == {"slowness"}
