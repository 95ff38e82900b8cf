"""Random processes, run on many inputs, never do what the analysis has ruled out."""

from itertools import count, product
from random import Random

import pytest

from certification.engine.processes.analysis.paths import analyse
from certification.engine.processes.cases.model import Step
from tests.certification.engine.processes import making

NUMBERS = ("$i", "$in.o/n", "$in.o/m", "$num.n", "0", "1", "2")
PLACES = ("$i", "$num.n", "$in.o/m")


class Author:
    def __init__(self, seed):
        self.random, self.numbers = Random(seed), count()

    def number(self):
        one, other = self.random.choices(NUMBERS, k=2)
        return self.random.choice([one, one, f"{one} + {other}", f"{one} - {other}"])

    def condition(self):
        return f"{self.number()} {self.random.choice(['<', '=', '!=', '>='])} {self.number()}"

    def activity(self, depth=3):
        name = f"A{next(self.numbers)}"
        if depth == 0:
            assign = making.put(self.number(), self.random.choice(PLACES))
            return self.random.choices([assign, making.GET, making.THROW], [8, 1, 1])[0]
        one, other = (self.activity(self.random.randrange(depth)) for _ in range(2))
        return self.random.choice(
            [
                making.when(self.condition(), one, name),
                making.when(self.condition(), f"{one}<else>{other}</else>", name),
                making.sequence(one, other),
                making.scope(making.catching(one), other),
                making.scope(making.undone(one), other),
                making.for_each(1, "$in.o/n", one),
                self.linked(name, one, other),
            ]
        )

    def linked(self, name, one, other):
        test = f"<transitionCondition>{making.escaped(self.condition())}</transitionCondition>"
        first = making.sequence(
            f'<sources><source linkName="{name}">{test}</source></sources>', one
        )
        second = making.sequence(f'<targets><target linkName="{name}"/></targets>', other)
        return f'<flow><links><link name="{name}"/></links>{second}{first}</flow>'


@pytest.mark.parametrize("seed", [0, 2, 3, 6])
def test_no_run_does_what_is_proved_impossible(seed):
    author = Author(seed)
    process = making.process_of("".join(author.activity() for _ in range(3)))
    found = analyse(process, most=20)
    dead = {*found["dead"]["branches"], *found["dead"]["activities"]}
    for n, m, answer in product((0, 1, 2), (-1, 0, 2), (0, 3)):
        answers = [Step("answer", "depot.get", {"n": answer})] * 9
        log = making.play(process, *answers, n=n, m=m).log
        assert dead.isdisjoint([*log.path, *log.entered])
        for each in found["infeasible"]:
            assert log.path[: len(each["branches"])] != each["branches"]
