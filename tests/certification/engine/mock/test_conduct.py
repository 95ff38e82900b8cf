import pytest

from certification.engine.bindings.serving import MOST_BYTES
from certification.engine.mock import conversations, stand_in
from certification.engine.options import OptionError
from tests.certification.engine.mock.shop import PROTOCOL, Shopper

SUITE = """
suite: Points
cases:
  - case: points
    steps:
      - {call: open, set: {id: result.id}}
      - {call: add, inputs: {id: =id, count: 3}, expect: [result.points = 30]}
  - case: notes
    steps:
      - {call: note, inputs: {id: a}, expect: [result.points > 41]}
  - case: no note
    steps:
      - {call: note, inputs: {id: b}, fault: 422}
"""
SHARED = """
protocol: Till
initial: open
variables: {items: 0}
transitions:
  - {from: open, call: add, post: result.items = items + count, set: {items: result.items}}
"""


@pytest.fixture
def clock(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(stand_in, "monotonic", lambda: now[0])
    return now


def test_each_conversation_has_its_own_token_and_data():
    shop = Shopper(PROTOCOL)
    one, other = shop.open(), shop.open()
    totals = [shop.add(cart, n)[1]["items"] for cart, n in ((one, 2), (other, 5), (one, 1))]
    assert totals == [2, 5, 3]


def test_a_declared_fault_is_given_and_changes_nothing():
    shop = Shopper(PROTOCOL)
    cart = shop.open()
    reason = "add is refused in state 'open', since items + input.count > 10."
    assert shop.add(cart, 11) == (422, {"message": reason})
    assert shop.add(cart, 10)[1]["items"] == 10


def test_an_illegal_call_is_refused_with_the_reason():
    shop = Shopper(PROTOCOL)
    cart = shop.open()
    assert shop.pay(cart) == (409, {"message": "pay is allowed in state 'open' only if items > 0."})
    shop.add(cart, 1)
    shop.pay(cart)
    assert shop.add(cart, 1)[1]["message"] == "add is not allowed in state 'paid', only in 'open'."
    assert "no token that was issued here" in shop.add("stranger", 1)[1]["message"]


@pytest.mark.parametrize(
    ("target", "body", "status", "words"),
    [
        ("/carts/a/items", b'{"count": 0}', 400, "count is 0, below its minimum of 1"),
        ("/carts/a/items", b'{"count": "1"}', 400, "not of type integer"),
        ("/carts/a/items", b"{", 400, "the body is not JSON"),
        ("/carts/a/items", b"[]", 400, "the body is not an object"),
        ("/carts/a/items", b"", 400, "the body is missing"),
        ("/carts/a/items", b"[" * 100_000, 413, "nested too deeply"),
        ("/carts/a/items", b" " * (MOST_BYTES + 1), 413, "at most 4 MiB"),
        ("/carts/a/note", b"", 405, "It takes: GET"),
        ("/baskets", b"", 404, "No operation has the path /baskets"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_an_invalid_request_is_refused_with_the_reason(target, body, status, words):
    reply = Shopper(PROTOCOL).mock.respond("POST", target, {}, body)
    assert reply.status == status
    assert words in reply.body.decode()


def test_time_takes_a_transition_at_its_deadline(clock):
    shop = Shopper(PROTOCOL + "  - {from: open, to: lapsed, after: 60}\n")
    cart = shop.open()
    clock[0] = 59.9
    assert shop.add(cart, 1)[0] == 200
    clock[0] = 60.1
    assert "in state 'lapsed'" in shop.add(cart, 1)[1]["message"]


def test_a_guard_reads_a_clock_from_its_last_reset(clock):
    protocol = PROTOCOL.replace("pre: items > 0", "pre: idle < 5") + "clocks: [idle]\n"
    shop = Shopper(protocol.replace("    call: add\n", "    call: add\n    reset: [idle]\n"))
    cart = shop.open()
    clock[0] = 6
    assert shop.pay(cart)[0] == 409
    shop.add(cart, 1)
    clock[0] = 10
    assert shop.pay(cart)[0] == 200


def test_without_a_token_all_callers_share_one_state_which_the_setup_resets():
    shop = Shopper(SHARED + "setup: [{call: open}]\n")
    assert [shop.add(cart, 2)[1]["items"] for cart in "ab"] == [2, 4]
    shop.open()
    assert shop.add("c", 2)[1]["items"] == 2


def test_an_answer_obeys_every_protocol_that_names_the_operation():
    points = SHARED.replace("result.items = items + count", "result.points = items + 7")
    shop = Shopper(PROTOCOL, points.replace("result.items", "result.points"))
    one, other = shop.open(), shop.open()
    answers = [shop.add(cart, 2)[1] for cart in (one, one, other)]
    assert [(each["items"], each["points"]) for each in answers] == [(2, 7), (4, 14), (2, 7)]


def test_a_postcondition_that_the_schema_forbids_is_no_answer_and_changes_nothing():
    shop = Shopper(SHARED)
    status, text = shop.add("a", 21)
    assert status == 502
    assert text.startswith("The mock cannot answer: no answer to add was found that fits")
    assert shop.add("a", 20)[1]["items"] == 20


def test_a_suite_s_expectations_are_met_for_its_inputs():
    shop = Shopper(PROTOCOL, SUITE)
    assert shop.add(shop.open(), 3)[1]["points"] == 30
    assert shop.add(shop.open(), 4)[1]["points"] != 30
    assert shop.call("GET", "/carts/a/note")[1]["points"] > 41
    assert [shop.call("GET", f"/carts/{each}/note")[0] for each in "bc"] == [422, 200]


def test_of_many_cases_that_begin_alike_the_first_are_awaited():
    opening = "{call: open, set: {id: result.id}}"
    adding = "{{call: add, inputs: {{id: =id, count: 3}}, expect: [result.points = {}]}}"
    cases = (f"- {{case: c{n}, steps: [{opening}, {adding.format(n)}]}}" for n in range(30, 80))
    shop = Shopper(PROTOCOL, "suite: Alike\ncases:\n" + "\n".join(cases))
    assert shop.add(shop.open(), 3)[1]["points"] == 30


def test_the_conversation_that_was_used_longest_ago_is_forgotten_first(monkeypatch):
    monkeypatch.setattr(conversations, "MOST_CONVERSATIONS", 2)
    shop = Shopper(PROTOCOL)
    carts = [shop.open(), shop.open()]
    shop.add(carts[0], 1)
    carts.append(shop.open())
    assert [shop.add(each, 1)[0] for each in carts] == [200, 409, 200]


def test_a_parameter_must_be_given():
    protocol = PROTOCOL.replace("result.items = 0", "result.points = params.bonus")
    with pytest.raises(OptionError, match="parameter bonus"):
        Shopper(protocol)
    assert Shopper(protocol, params={"bonus": "12"}).call("POST", "/carts")[1]["points"] == 12
