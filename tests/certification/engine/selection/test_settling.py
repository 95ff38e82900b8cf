import json
from dataclasses import asdict

from certification.engine.credentials.model import Credentials
from certification.engine.selection.wrappers import restored_wrapper
from tests.certification.engine.selection.services import api, running, selected
from tests.support.servers import closed_port, serve

PAIR = {"a": "integer", "b": "integer"}, "integer"
RENAMED = {"x": "integer", "y": "integer"}, "integer"
SUM, BOTH = api({"sum": PAIR}), api({"add": PAIR, "multiply": PAIR})
ARITHMETIC = (lambda a, b: a + b), (lambda a, b: a * b)
HEAD = "operation,a,b,result\n"


def test_a_mapping_is_dropped_at_its_first_miss():
    rows = "".join(f"sum,{n},{n + 1},{2 * n + 1}\n" for n in range(3, 13))
    with running(*ARITHMETIC) as (endpoint, heard):
        found = selected(SUM, BOTH, HEAD + rows, endpoint)
    assert found.operations["sum"].chosen == "add"
    assert found.calls == len(heard) == 11
    assert [(e.passed, e.failed, e.untried) for e in found.table] == [(10, 0, 0), (0, 1, 9)]
    assert restored_wrapper(json.loads(json.dumps(asdict(found)))["wrapper"]) == found.wrapper


def test_an_answer_that_is_known_is_not_asked_for_again():
    with running(*ARITHMETIC) as (endpoint, heard):
        table = HEAD + "sum,2,3,5\nproduct,2,3,6\n"
        found = selected(api({"sum": PAIR, "product": PAIR}), BOTH, table, endpoint)
    assert (found.verdict, len(heard)) == ("passed", 2)


def test_the_order_of_parameters_is_settled_too():
    with running(lambda x, y: y - x) as (endpoint, _):
        found = selected(api({"less": PAIR}), api({"less": RENAMED}), HEAD + "less,5,2,3", endpoint)
    assert found.operations["less"].mapping == "less(y=a, x=b)"


def test_a_coincidence_in_the_likeliest_order_does_not_hide_the_right_operation():
    with running(lambda x, y: x + y, lambda x, y: y - x) as (endpoint, _):
        candidate = api({"f": RENAMED, "g": RENAMED})
        found = selected(api({"less": PAIR}), candidate, HEAD + "less,5,0,5", endpoint)
    assert (found.verdict, found.operations["less"].chosen) == ("inconclusive", None)


def test_examples_that_cannot_tell_get_an_input_that_can():
    with running(*ARITHMETIC) as (endpoint, _):
        found = selected(SUM, BOTH, HEAD + "sum,2,2,4\nsum,0,0,0\n", endpoint)
    choice = found.operations["sum"]
    assert (found.verdict, choice.chosen, found.wrapper) == ("inconclusive", None, None)
    assert choice.suggestion.call == "sum(a=7, b=3)"
    assert list(choice.suggestion.answers.values()) == ["10", "21"]


def test_equal_values_leave_the_order_untold():
    with running(lambda x, y: x - y) as (endpoint, _):
        found = selected(api({"less": PAIR}), api({"less": RENAMED}), HEAD + "less,2,2,0", endpoint)
    assert list(found.operations["less"].suggestion.answers.values()) == ["4", "-4"]


def test_a_candidate_fails_only_with_evidence():
    with running(*ARITHMETIC) as (endpoint, _):
        wrong = selected(SUM, BOTH, HEAD + "sum,2,3,99", endpoint)
        assert selected(SUM, BOTH, HEAD + "sum,,3,99", endpoint).verdict == "inconclusive"
    assert wrong.verdict == "failed"
    assert "sum(a=2, b=3): result is 5, not 99" in wrong.summary
    with closed_port() as endpoint:
        assert selected(SUM, BOTH, HEAD + "sum,2,3,5", endpoint).verdict == "inconclusive"


def test_only_the_candidate_can_declare_an_operation_free_of_side_effects():
    required, table = api({"sum": PAIR}, "get"), HEAD + "sum,2,3,5"
    with running(*ARITHMETIC) as (endpoint, heard):
        barred = selected(required, BOTH, table, endpoint, side_effects=False)
        assert (barred.verdict, heard) == ("inconclusive", [])
        readers = api({"add": PAIR, "multiply": PAIR}, "get")
        assert selected(SUM, readers, table, endpoint, side_effects=False).verdict == "passed"


def test_a_conversation_is_never_continued_from_remembered_calls():
    accounts = []

    def opened():
        accounts.append(10)
        return {"id": len(accounts) - 1}

    def changed(sign):
        def change(id, amount):
            accounts[id] += sign * amount
            return True

        return change

    change = {"id": "integer", "amount": "integer"}, "boolean"
    common = {"open": ({}, {"id": "integer"}), "balance": ({"id": "integer"}, {"n": "integer"})}
    table = "operation,amount,n\nopen,,\ncredit,4,\nbalance,,14\n"
    with running(opened, lambda id: {"n": accounts[id]}, changed(-1), changed(1)) as (endpoint, _):
        candidate = api(common | {"f": change, "g": change})
        required = api(common | {"credit": change})
        found = selected(required, candidate, table, endpoint, "open credit balance")
    assert (found.operations["credit"].chosen, accounts) == ("g", [6, 14])


def test_the_same_call_written_twice_is_made_twice_where_it_has_effects():
    tally = []
    step = {"a": "integer"}, "integer"
    with running(lambda a: tally.append(a) or sum(tally), lambda a: 0) as (endpoint, _):
        table = "operation,a,result\nbump,2,2\nbump,2,4\n"
        found = selected(api({"bump": step}), api({"f": step, "g": step}), table, endpoint)
    assert found.operations["bump"].chosen == "f"


def test_confirming_finds_a_namesake_that_does_something_else():
    with running(ARITHMETIC[1]) as (endpoint, heard):
        assert selected(SUM, SUM, HEAD + "sum,2,3,5", endpoint).verdict == "passed"
        assert not heard
        found = selected(SUM, SUM, HEAD + "sum,2,3,5", endpoint, confirm=True)
    assert (found.verdict, found.wrapper) == ("failed", None)


def test_one_operation_does_not_stand_for_two_untested():
    with running(ARITHMETIC[0]) as (endpoint, _):
        found = selected(api({"sum": PAIR, "product": PAIR}), SUM, HEAD + "product,2,3,6", endpoint)
    assert (found.verdict, found.operations["product"].chosen) == ("failed", None)


def test_credentials_are_sent_and_never_shown():
    echo = {"a": "integer"}, "string"

    def handle(call):
        return 200, "application/json", json.dumps(call.headers["Authorization"])

    with serve(handle) as endpoint:
        found = selected(
            api({"name": echo}),
            api({"f": echo, "g": echo}),
            "operation,a,result\nname,1,x",
            endpoint,
            credentials=Credentials(bearer="top-secret-token"),
        )
    assert "Bearer " in found.summary
    assert "top-secret-token" not in json.dumps(asdict(found))
