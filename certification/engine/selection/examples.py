"""The integrator's examples, and the reduced and exhaustive suites that are made of them."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice, product

from certification.engine.selection.tables import read_table
from certification.engine.selection.usage import MOST_SENTENCES, Sentence, sentences_of
from registry.descriptions.checking.references import References
from registry.descriptions.expressions.nodes import Reference
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.files.documents import start_of
from registry.descriptions.model.suite import Case, Inputs, Step, Suite
from registry.descriptions.problems import Place, SpecificationError
from registry.descriptions.specification import Specification, read_parts
from registry.descriptions.values.paths import fields_of
from registry.descriptions.wording import count, series

MOST_DATA_SETS = 3  # for one sequence of several operations
TABLE_SUFFIXES = (".csv", ".tsv")
WORKBOOK_SUFFIXES = (".xlsx", ".xls", ".ods", ".numbers")
SUITE_MARK = re.compile(r"""^\s*([<{]|["']?(suite|cases)["']?\s*:)""", re.MULTILINE)


@dataclass
class Examples:
    """A case of one call is a row of the paper's shadow class. `sentences` is the usage pattern."""

    required: Specification
    cases: list[Case]
    sentences: list[Sentence] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def reduced(self, operations: Collection[str]) -> Suite:
        """The cases for these operations alone, each in the shortest sequence that allows it."""
        written = [each for each in self._written if any(s.call in operations for s in each.steps)]
        made: list[Case] = []
        for name in operations:
            usable = (each for each in self.sentences if name in each and self._has_rows(each))
            if sentence := next(usable, None):
                made += self._filled(sentence, len(self._rows(name)))
        return self._suite("Reduced", [*written, *made])

    def exhaustive(self) -> Suite:
        """Every operation, every fault, and every sequence that the pattern allows."""
        made = [case for each in self._sequences() for case in self._filled(each, self._sets(each))]
        return self._suite("Exhaustive", [*self._written, *made])

    def gaps(self) -> list[str]:
        """What the exhaustive suite cannot cover, for want of examples."""
        steps = [step for case in self.exhaustive().cases for step in case.steps]
        seen = {(step.call, step.fault) for step in steps}
        operations = self.required.interface.operations
        idle = [name for name in operations if (name, None) not in seen]
        faults = [
            f"{fault} from {name}"
            for name, each in operations.items()
            for fault in each.faults
            if (name, fault) not in seen
        ]
        found = [f"No example shows a success of {series(idle, 'or')}."] * bool(idle)
        found += [f"No example shows the fault {series(faults, 'or')}."] * bool(faults)
        cut = f"Only the {MOST_SENTENCES} shortest sequences are covered."
        return found + [cut] * (len(self._sequences()) == MOST_SENTENCES)

    @property
    def _written(self) -> list[Case]:
        """Under a pattern, a row is played only where the pattern puts it."""
        placed = {name for each in self.sentences if self._has_rows(each) for name in each}
        return [each for each in self.cases if each.steps[1:] or each.steps[0].call not in placed]

    def _sequences(self) -> list[Sentence]:
        if self.sentences:
            return [each for each in self.sentences if self._has_rows(each)]
        # Cases of several calls suggest a state, and then a row holds only at the start.
        if any(each.steps[1:] for each in self.cases) or self.required.protocols:
            return []
        names = dict.fromkeys(each.steps[0].call for each in self.cases)
        pairs = (each for each in product(names, repeat=2) if self._has_rows(each))
        return list(islice(pairs, MOST_SENTENCES))

    def _sets(self, sentence: Sentence) -> int:
        """Every row is used where its operation first appears."""
        earlier = self.sentences[: self.sentences.index(sentence)] if self.sentences else []
        known = {name for each in earlier if self._has_rows(each) for name in each}
        most = max(len(self._rows(name)) for name in sentence)
        return most if self.sentences and set(sentence) - known else min(most, MOST_DATA_SETS)

    def _rows(self, name: str) -> list[Step]:
        return [each.steps[0] for each in self.cases if [s.call for s in each.steps] == [name]]

    def _has_rows(self, sentence: Sentence) -> bool:
        leading = all(any(not row.fault for row in self._rows(name)) for name in sentence[:-1])
        return leading and bool(self._rows(sentence[-1]))

    def _filled(self, sentence: Sentence, sets: int) -> Iterator[Case]:
        """Only the last call may be one that is refused."""
        leading = [[row for row in self._rows(name) if not row.fault] for name in sentence[:-1]]
        for number in range(sets):
            steps = [rows[number % len(rows)] for rows in (*leading, self._rows(sentence[-1]))]
            name = f"{', '.join(sentence)} ({number + 1})"
            yield Case(place=steps[-1].place, name=name, script=self._chained(steps))

    def _chained(self, rows: list[Step]) -> tuple[Step, ...]:
        """An input that a row leaves out comes from the latest answer with a field of its name."""
        operations, steps = self.required.interface.operations, list(rows)
        for index, step in enumerate(rows):
            given = {path[0] for path in step.inputs}
            for name, each in operations[step.call].request.fields.items():
                givers = [
                    i for i in range(index) if name in fields_of(operations[rows[i].call].response)
                ]
                if givers and each.required and name not in given and name.isidentifier():
                    giver, taker = steps[givers[-1]], steps[index]
                    kept = {name: Reference("result", (name,))}
                    steps[givers[-1]] = replace(giver, set=giver.set | kept)
                    taken: Inputs = {(name,): Reference("variables", (name,))}
                    steps[index] = replace(taker, inputs={**taker.inputs, **taken})
        return tuple(steps)

    def _suite(self, title: str, cases: Iterable[Case]) -> Suite:
        distinct = {(case.name, *(step.place for step in case.steps)): case for case in cases}
        name = f"{title} suite for {self.required.name}"
        return Suite(place=Place(name), name=name, cases=tuple(distinct.values()))


def read_examples(
    required: Specification, file: tuple[str, bytes] | None = None, pattern: str = ""
) -> Examples:
    """From a table or a suite; without a file, from the suites of the required specification."""
    suites = _suites(required, *file) if file else required.suites
    cases = [case for suite in suites for case in suite.cases if not case.disabled]
    usable = [each for each in cases if each.steps and each.is_plain]
    references = References(required.interface)
    for case in usable:
        references.check_case(case)
    if references.problems:
        raise SpecificationError(*references.problems)
    left = count(len(cases) - len(usable), "case")
    notes = [f"Left out: {left} with more than calls, inputs and expectations."]
    sentences = sentences_of(pattern, required.interface) if pattern.strip() else []
    needing = replace(required, params=required.params | references.params)
    return Examples(needing, usable, sentences, notes * (len(usable) < len(cases)))


def _suites(required: Specification, name: str, content: bytes) -> list[Suite]:
    if name.lower().endswith(WORKBOOK_SUFFIXES):
        raise SpecificationError.at(Place(name), "this is a workbook. Save the sheet as CSV.")
    start = start_of(content)[:4_096]
    is_suite = SUITE_MARK.search(start) or name.lower().endswith((".yaml", ".yml", ".json"))
    if name.lower().endswith(TABLE_SUFFIXES) or not is_suite:
        return [read_table(name, content, required.interface)]
    if suites := read_parts(Bundle([(name, content)])).suites:
        return suites
    raise SpecificationError.at(Place(name), "this is neither a suite nor a CSV table.")
