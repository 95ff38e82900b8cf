import json
from dataclasses import asdict

import pytest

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
        unshown = selected(api({"sum": PAIR, "product": PAIR}), SUM, HEAD + "sum,2,3,5", endpoint)
    assert (found.verdict, found.operations["product"].chosen) == ("failed", None)
    assert (unshown.verdict, unshown.operations["product"].chosen) == ("inconclusive", None)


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


@pytest.mark.parametrize("name", ["multiply", "sumOfSquares"])
def test_a_sole_match_that_only_looks_right_is_not_chosen(name):
    with running(ARITHMETIC[1]) as (endpoint, heard):
        found = selected(SUM, api({name: PAIR}), HEAD + "sum,2,3,5", endpoint)
    assert (found.verdict, found.operations["sum"].chosen, len(heard)) == ("failed", None, 1)


def test_a_weak_match_that_cannot_be_tried_is_not_chosen():
    with closed_port() as endpoint:
        found = selected(SUM, api({"add": PAIR}), HEAD + "sum,2,3,5", endpoint)
    assert (found.verdict, found.operations["sum"].chosen) == ("inconclusive", None)


def test_a_misleading_name_does_not_hide_the_right_operation():
    with running(*ARITHMETIC) as (endpoint, heard):
        candidate = api({"add": PAIR, "sumOfSquares": PAIR})
        found = selected(SUM, candidate, HEAD + "sum,2,3,5", endpoint)
    assert (found.verdict, found.operations["sum"].chosen, len(heard)) == ("passed", "add", 2)
    assert "result is 6, not 5" in found.notes[0]


def test_a_result_may_be_any_of_those_that_fit():
    required = api({"f": (PAIR[0], {"size": "integer"})})
    candidate = api({"f": (PAIR[0], {"edge": "integer", "surface": "integer"})})
    with running(lambda a, b: {"edge": 2 * (a + b), "surface": a * b}) as (endpoint, heard):
        found = selected(required, candidate, HEAD + "f,3,5,15", endpoint)
    assert (found.wrapper["f"].outputs[0].source, len(heard)) == (("surface",), 1)


def test_values_of_each_type_are_permuted_among_themselves():
    ours = dict.fromkeys("abc", "integer") | dict.fromkeys("de", "string")
    theirs = dict(zip("vwxyz", ours.values(), strict=True))
    required, candidate = api({"f": (ours, "string")}), api({"f": (theirs, "string")})
    with running(lambda v, w, x, y, z: f"{x}{v}{w}{z}{y}") as (endpoint, _):
        table = "operation,a,b,c,d,e,result\nf,1,2,3,p,q,123pq"
        found = selected(required, candidate, table, endpoint)
    assert found.operations["f"].mapping == "f(x=a, v=b, w=c, z=d, y=e)"


def test_misses_do_not_fail_a_candidate_while_orders_are_left_untried():
    required = api({"f": ({"all": [PAIR[0]]}, "integer")})
    candidate = api({"g": ({"all": [RENAMED[0]]}, "integer")})
    with running(lambda all: all[0]["y"] - all[0]["x"]) as (endpoint, _):
        table = 'operation;all;result\nf;[{"a": 5, "b": 2}];3'
        assert selected(required, candidate, table, endpoint).verdict == "inconclusive"


def test_the_match_of_another_operation_is_not_tried_in_every_order():
    required, candidate = api({"sum": PAIR, "product": PAIR}), api({"f": RENAMED, "g": RENAMED})
    with running(lambda x, y: x + y, lambda x, y: x * y) as (endpoint, heard):
        found = selected(required, candidate, HEAD + "sum,10,5,15\nproduct,2,3,6", endpoint)
    assert (found.verdict, len(heard)) == ("passed", 4)
