import pytest

from tests.registry.descriptions.samples import ACCESS, native, refusal, warnings


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("call: opn", "no operation 'opn' in files.wsdl. Did you mean 'open'?"),
        ("call: read, pre: cont > 1", "has no field 'cont'. Did you mean 'count'?"),
        ("call: read, inputs: {cont: 1}", "has no field 'cont'. Did you mean 'count'?"),
        ("call: close, post: result.lenght = 1", "Did you mean 'length'?"),
        ("call: close, pre: result.length = 1", "is not known before the answer has come."),
        ("call: read, fault: EndOfFil", "Did you mean 'EndOfFile'?"),
        ("call: open, pre: mode = read", "if it is text, put it in single quotes."),
        ("call: open, pre: mode = 'raed'", "is never 'raed'. Did you mean 'read'?"),
        ("call: close, post: result = 1", "'result' is a group of fields and 1 is a number"),
        ("call: close, post: result.length = 'ten'", "so they never match."),
    ],
)
def test_what_would_mislead_a_run_is_an_error(keys, message):
    said = refusal(native(f"{{from: a, {keys}}}"))
    assert said.startswith("p.yaml:5: ")
    assert message in said


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("from: b, call: close", "nothing leads to the state 'b'."),
        ("from: a, to: b, call: close", "nothing leaves the state 'b'."),
        ("from: a, call: read, pre: count", "'input.count' is a number, not a condition."),
        ("from: a, call: read, post: result > 1", "'result' is a group of fields, which '>'"),
        ("from: a, call: read, pre: count > 64", "'input.count > 64' can never hold"),
        ("from: a, call: read, pre: n > count and n < 1", "'n > input.count and n < 1' can never"),
    ],
)
def test_the_rest_is_a_warning(keys, message):
    found = warnings(native("{from: a, call: open}", f"{{{keys}}}", head="variables: {n: 0}"))
    assert any(each.startswith(f"p.yaml:6: {message}") for each in found)


@pytest.mark.parametrize("name", ACCESS)
def test_a_sound_protocol_draws_no_warning(name):
    assert warnings({name: ACCESS[name]}) == []


def test_a_misspelt_variable_is_suggested_in_a_suite_and_in_a_protocol():
    steps = "[{call: open, set: {token: result.length}}, {call: read, inputs: {count: =tokn}}]"
    suite = {"s.yaml": f"suite: S\ncases: [{{case: c, steps: {steps}}}]"}
    protocol = native("{from: a, call: read, pre: tokn > 1}", head="variables: {token: 1}")
    for files in (suite, protocol):
        assert refusal(files).endswith("there is no variable 'tokn'. Did you mean 'token'?")


def test_a_field_is_suggested_where_it_is_closer_than_a_variable():
    files = native("{from: a, call: read, pre: cont > 1}", head="variables: {counter: 1}")
    assert refusal(files).endswith("has no field 'cont'. Did you mean 'count'?")


def test_a_bare_value_is_no_condition():
    said = refusal(native("{from: a, call: read, pre: count = 1 or 2}"))
    assert said.startswith("p.yaml:5: 2 is a value, not a condition.")
