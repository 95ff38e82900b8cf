"""Recognises the calls that suites and setups make, so that the mock can play its part in them."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from certification.engine.bindings.serving import Form
from certification.engine.mock.results import closed
from certification.engine.solving.composer import Pins, evaluated
from registry.descriptions.expressions.nodes import Node, Scope, all_of, value_or_null
from registry.descriptions.expressions.operators import equal
from registry.descriptions.model.suite import Step
from registry.descriptions.specification import Specification
from registry.descriptions.values.paths import value_at
from registry.descriptions.values.shapes import Fields, Value

MOST_AWAITED = 32  # for each operation


@dataclass(eq=False, frozen=True)
class Prompt:
    """The first of these steps may come next, with these inputs."""

    steps: tuple[Step, ...]
    variables: Fields
    pins: Pins

    @property
    def fault(self) -> str | None:
        return self.steps[0].fault

    @cached_property
    def wish(self) -> Node:
        return closed(all_of(*self.steps[0].expect), Scope(self.variables))


class Scripts:
    def __init__(self, specification: Specification, params: Mapping[str, str]) -> None:
        self._operations, self._params = specification.interface.operations, params
        self._standing: defaultdict[str, list[Prompt]] = defaultdict(list)
        self._awaited: defaultdict[str, deque[Prompt]] = defaultdict(
            lambda: deque(maxlen=MOST_AWAITED)
        )
        cases = [case.steps for case in specification.cases]
        # A request that is written out has no inputs to be recognised by.
        cases = [steps for steps in cases if not any(step.send for step in steps)]
        later = [steps[at:] for steps in cases for at in range(1, len(steps))]
        for steps in (*filter(None, cases), *(each[:1] for each in later if _is_timeless(each[0]))):
            self._standing[steps[0].call].append(self._prompt(steps, {}))
        self._setup = tuple(step for each in specification.protocols for step in each.setup)
        named = {name for each in specification.protocols for name in each.operations}
        # Calls that a protocol names lead to `initial` by themselves.
        self._resets = any(step.call not in named or step.set for step in self._setup)
        self._last: deque[tuple[str, Scope]] = deque(maxlen=len(self._setup))

    def prompts(self, operation: str, inputs: Fields) -> list[Prompt]:
        """The steps that this call may be, the likeliest first."""
        known = (*self._awaited.get(operation, ()), *self._standing.get(operation, ()))
        fitting = [
            each
            for each in known
            if all(equal(value_at(inputs, path), value) for path, value in each.pins.items())
        ]
        return sorted(fitting, key=lambda each: -len(each.pins))

    def advance(self, prompts: list[Prompt], inputs: Fields, form: Form, result: Value) -> None:
        if prompts:
            awaited = self._awaited[prompts[0].steps[0].call]
            for prompt in set(awaited).intersection(prompts):
                awaited.remove(prompt)
        for prompt in reversed(list(_continued(prompts, bool(form.fault)))):
            step, *rest = prompt.steps
            scope = Scope(prompt.variables, self._params, inputs, result, form.status)
            self._awaited[rest[0].call].appendleft(self._prompt(tuple(rest), _after(step, scope)))

    def ends_setup(self, operation: str, inputs: Fields, result: Value) -> Fields | None:
        """The variables that the setup set, if the last calls were its steps."""
        self._last.append((operation, Scope({}, self._params, inputs, result)))
        if not self._resets or [name for name, _ in self._last] != [s.call for s in self._setup]:
            return None
        variables: Fields = {}
        for step, (_, scope) in zip(self._setup, self._last, strict=True):
            scope.variables = variables
            variables = _after(step, scope)
        return variables

    def _prompt(self, steps: tuple[Step, ...], variables: Fields) -> Prompt:
        request = self._operations[steps[0].call].request
        pins = evaluated(request, steps[0].inputs, Scope(variables, self._params))
        return Prompt(steps, variables, pins)


def _continued(prompts: list[Prompt], is_fault: bool) -> Iterator[Prompt]:
    """Those whose next step will be awaited. A thousand cases may all begin with one call."""
    awaited = Counter[str]()
    for prompt in prompts:
        if len(prompt.steps) > 1 and bool(prompt.fault) == is_fault:
            awaited[call := prompt.steps[1].call] += 1
            if awaited[call] <= MOST_AWAITED:
                yield prompt


def _is_timeless(step: Step) -> bool:
    """Whether its answer may be given also to a caller who made none of the steps before it."""
    return not (step.fault or any(n.variables for n in (*step.inputs.values(), *step.expect)))


def _after(step: Step, scope: Scope) -> Fields:
    return scope.variables | {name: value_or_null(node, scope) for name, node in step.set.items()}
