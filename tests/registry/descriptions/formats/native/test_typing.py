"""Native YAML as people type it."""

from decimal import Decimal

import pytest

from tests.registry.descriptions.samples import alone, beside_interface, native, refusal

CLOSE = "{from: a, call: close}"


@pytest.mark.parametrize(
    "state", ["on", "off", "no", "yes", "1", "007", "1.10", "true", "2027-01-01"]
)
def test_a_state_keeps_the_name_that_was_typed(state):
    (protocol,) = alone(native(f"{{from: a, to: {state}, call: close}}")).protocols
    assert protocol.states == ("a", state)


def test_values_are_exact():
    (protocol,) = alone(native(CLOSE, head="variables: {fee: 0.10, code: 007, ok: no}")).protocols
    assert protocol.variables == {"fee": Decimal("0.10"), "code": "007", "ok": "no"}


@pytest.mark.parametrize("version", ["1.10", "2", "1.0", "1.2.3", "2027-01"])
def test_a_version_stays_as_it_was_typed(version):
    assert beside_interface({"audition.yaml": f"version: {version}"}).version == version


@pytest.mark.parametrize(
    ("transition", "message"),
    [
        ("{from: a, call: close, call: open}", "'call' is given twice in a transition."),
        ("{form: a, call: close}", "a transition has no key 'form'. Did you mean 'from'?"),
        ("{from: a}", "a transition needs 'call'."),
        ("{from: a, after: soon}", "'after' is a number of seconds above 0"),
        ("{from: a, after: 1, call: close}", "a transition with 'after' has no call"),
        ("{from: a, call: close, level: may}", "'level' is must or should, not 'may'."),
        ("{from: a, call: close, pre: 1 +}", "in 'pre': '1 +' ends too soon."),
        ("{from: a, call: close, set: {n: 1}}", "'n' is not among the protocol's variables."),
        ("{from: a, call: close, reset: idle}", "'idle' is not among the protocol's clocks."),
        ("{from: a, call: close, pre: }", "'pre' is empty."),
        ("close", "a transition must be a mapping"),
    ],
)
def test_a_slip_is_named_with_its_line(transition, message):
    assert refusal(native(CLOSE, transition)).startswith(f"p.yaml:6: {message}")


def test_a_misspelt_initial_state_is_an_error():
    assert "Did you mean 'aa'?" in refusal(native("{from: aa, call: close}"))


def test_a_suite_knows_the_variables_that_earlier_steps_set():
    steps = "[{call: close, set: {n: result.length}}, {call: read, inputs: {count: =n}}]"
    (suite,) = beside_interface(
        {"s.yaml": f"suite: S\ncases: [{{case: c, steps: {steps}}}]"}
    ).suites
    assert suite.cases[0].steps[1].inputs["count",].variables == {"n"}


def test_the_manifest_marks_operations_and_describes_parameters():
    text = "safe: close\nparameters: {key: Your key}\ninputs: {write: {text: =params.greeting}}"
    parts = beside_interface({"audition.yaml": text})
    assert [name for name, each in parts.interface.operations.items() if each.safe] == ["close"]
    assert parts.params == {"greeting": "", "key": "Your key"}
