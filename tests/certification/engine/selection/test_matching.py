import pytest

from certification.engine.selection.explaining import explanation, why_none
from certification.engine.selection.matching import match_interfaces
from certification.engine.selection.ranking import digest_of, rank
from certification.engine.selection.signatures import restored, signatures_of, stored
from certification.engine.selection.wrappers import mappings_of
from portal.demo.examples.catalogue import EXAMPLES
from registry.descriptions.files.bundle import Bundle
from tests.certification.engine.selection.services import api, interface

QUOTE = {"symbol": "string", "shares": "integer:int32"}, {"price": "number"}
PAIR = {"a": "number", "b": "number"}, "number"


def signatures(operations):
    return signatures_of(interface(api(operations)))


def matches(required, offered):
    return match_interfaces(signatures(required), signatures(offered))


def names(found):
    return [each.offered.name for each in found]


@pytest.mark.parametrize(
    ("name", "inputs", "result", "level"),
    [
        ("getQuote", *QUOTE, "exact"),
        ("getQuote", {"shares": "integer:int32", "symbol": "string"}, QUOTE[1], "near-exact"),
        ("getQuote", {"symbol": "string", "shares": "number"}, QUOTE[1], "near-exact"),
        ("getQuote", {"order": QUOTE[0]}, {"data": QUOTE[1]}, "near-exact"),
        ("getQuote", QUOTE[0] | {"market?": "string"}, "number", "near-exact"),
        ("fetchStockQuotes", *QUOTE, "soft"),
        ("getPrice", *QUOTE, "near-soft"),
        ("zzz", {"x": "integer", "y": "string"}, "number", "near-soft"),
        ("getQuote", QUOTE[0] | {"market": "string"}, QUOTE[1], None),
        ("getQuote", {"symbol": "integer", "shares": "string"}, QUOTE[1], None),
        ("getQuote", QUOTE[0], {"price": "boolean"}, None),
    ],
)
def test_the_level_follows_from_name_and_types(name, inputs, result, level):
    found = matches({"getQuote": QUOTE}, {name: (inputs, result)})["getQuote"]
    assert [each.level for each in found] == [level] * bool(level)


def test_a_synonym_orders_a_conflict_but_does_not_settle_it():
    found = matches({"sum": PAIR}, {"multiply": PAIR, "add": PAIR})["sum"]
    assert [(e.offered.name, e.level) for e in found] == [
        ("add", "near-soft"),
        ("multiply", "near-soft"),
    ]


def test_a_similar_name_that_another_operation_needs_is_not_taken_untested():
    found = matches(
        {"createOrder": QUOTE, "cancelOrder": QUOTE}, {"cancelOrder": QUOTE, "place": QUOTE}
    )
    assert names(found["createOrder"]) == ["place", "cancelOrder"]
    assert names(found["cancelOrder"]) == ["cancelOrder"]


def test_parameters_with_equal_names_are_not_permuted():
    inputs = {"a": "number", "b": "number", "c": "number"}
    offered = {"x": "number", "a": "number", "y": "number"}
    (match,) = matches({"f": (inputs, "number")}, {"f": (offered, "number")})["f"]
    assert list(map(str, mappings_of(match))) == ["f(a=a, x=b, y=c)", "f(a=a, y=b, x=c)"]


def test_a_parameter_gives_way_to_one_that_has_no_other_place():
    required = {"f": ({"count": "integer", "weight": "number"}, "number")}
    (match,) = matches(required, {"f": ({"counted": "number", "n": "integer"}, "number")})["f"]
    assert list(map(str, mappings_of(match))) == ["f(n=count, counted=weight)"]


def test_a_match_and_a_mismatch_are_explained():
    offered = {"stockQuote": ({"shares": "number", "ticker": "string"}, QUOTE[1])}
    assert explanation(matches({"getQuote": QUOTE}, offered)["getQuote"][0]) == [
        "The names share 'quote', and the types fit.",
        "The input symbol is called ticker.",
        "The input shares has the type decimal, not int.",
        "The inputs come in another order.",
    ]
    reason = why_none(*signatures({"getQuote": QUOTE}), signatures({"quote": (QUOTE[0], "string")}))
    assert reason.startswith("The types do not fit: quote gives (the result: text), not (price")


def test_services_are_ranked_from_what_is_stored_and_few_are_loaded():
    library = signatures_of(interface(Bundle.from_paths([EXAMPLES["library"].specification])))
    assert restored(stored(library)) == library
    listed = dict.fromkeys(range(200), library)
    listed |= {"soft": signatures({"stockQuote": QUOTE}), "exact": signatures({"getQuote": QUOTE})}
    asked = []

    def load(keys):
        asked.extend(keys)
        return {key: stored(listed[key]) for key in keys}

    digests = [(key, digest_of(each)) for key, each in listed.items()]
    best = rank(signatures({"getQuote": QUOTE}), digests, load, most=2)
    assert [(each.key, each.levels["getQuote"]) for each in best] == [
        ("exact", "exact"),
        ("soft", "soft"),
    ]
    assert len(asked) < 20
