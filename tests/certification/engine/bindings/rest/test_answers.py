from decimal import Decimal

import pytest

from certification.engine.bindings.base import Outcome
from registry.descriptions.values.moments import Moment
from tests.registry.descriptions.formats.openapi.samples import (
    TEXT,
    WHOLE,
    Call,
    content,
    ref,
    thing,
)

ITEM = thing(
    "price",
    "secret",
    price={"type": "number", "minimum": 0},
    day=TEXT | {"format": "date"},
    at=TEXT | {"format": "date-time"},
    mail=TEXT | {"format": "email"},
    secret=TEXT | {"writeOnly": True},
    note={"anyOf": [thing("text", text=TEXT), {"type": "null"}]},
)
PROBLEM = content(thing("message", message=TEXT))
CALL = Call(
    responses={"200": content(thing("items", items={"items": ITEM})), "303": {}, "4XX": PROBLEM}
)
TRACE = "java.lang.Error\n\tat com.shop.Cart.add(Cart.java:12)"


def listing(**item):
    return CALL.answer({"items": [{"price": 1} | item]})


def rules(answer):
    return [rule for rule, _ in answer.departures]


def test_a_result_has_exact_numbers_and_real_dates():
    answer = listing(price=0.1, day="2030-01-15")
    item = {"price": Decimal("0.1"), "day": Moment.parse("date", "2030-01-15")}
    assert (answer.outcome, answer.breach, answer.departures) == (Outcome.SUCCESS, "", ())
    assert answer.result == {"items": [item]}


@pytest.mark.parametrize(
    ("item", "breach"),
    [
        ({"price": -1}, "items[0].price is -1, below its minimum of 0"),
        ({"price": "1"}, 'items[0].price is "1", not of type number'),
        ({"day": "2030-02-30"}, 'items[0].day is "2030-02-30", not a valid date'),
        ({"at": "noon"}, 'items[0].at is "noon", not a valid date-time'),
        ({"note": {}}, "items[0].note.text is missing"),
    ],
)
def test_an_invalid_body_is_a_breach_with_its_path(item, breach):
    assert listing(**item).breach == breach


@pytest.mark.parametrize("item", [{"mail": "none"}, {"at": "2030-01-15T12:00:00"}, {"secret": "a"}])
def test_what_the_standard_only_advises_is_a_departure(item):
    assert (listing(**item).breach, rules(listing(**item))) == ("", ["schema"])


@pytest.mark.parametrize(
    ("schema", "body"),
    [
        ({"oneOf": [thing(a=TEXT), thing(b=TEXT)]}, {"a": "a"}),
        ({"allOf": [ref("Closed"), thing(b=TEXT)]}, {"a": "a", "b": "b"}),
    ],
)
def test_a_documents_own_overlap_is_not_held_against_the_service(schema, body):
    call = Call.giving(schema, schemas={"Closed": thing(a=TEXT) | {"additionalProperties": False}})
    assert (call.answer(body).breach, rules(call.answer(body))) == ("", ["schema"])


def test_a_closed_base_still_refuses_what_nobody_declares():
    closed = thing(a=TEXT) | {"additionalProperties": False}
    call = Call.giving({"allOf": [closed, thing(b=TEXT)]})
    assert call.answer({"c": 1}).breach == "c is not a declared property"


@pytest.mark.parametrize(
    ("status", "content_type", "body", "outcome", "summary"),
    [
        (303, "", b"", Outcome.SUCCESS, ""),
        (302, "", b"", Outcome.BARRIER, "a redirect with status 302 to nowhere"),
        (409, "application/json", {"message": "No\x1b."}, Outcome.REFUSAL, "status 409: No ."),
        (400, "text/html", b"Bad amount", Outcome.REFUSAL, "status 400: Bad amount"),
        (404, "text/html", b"<h1>Gone</h1>", Outcome.UNGRACEFUL, "an HTML page with status 404"),
        (
            400,
            "application/json",
            {"message": TRACE},
            Outcome.UNGRACEFUL,
            "a stack trace with status 400",
        ),
        (500, "application/json", {"message": "Oops"}, Outcome.UNGRACEFUL, "status 500: Oops"),
        (503, "text/html", b"<html>", Outcome.BARRIER, "status 503"),
        (403, "text/plain", b"", Outcome.BARRIER, "status 403"),
    ],
)
def test_the_status_and_the_body_decide_the_outcome(status, content_type, body, outcome, summary):
    answer = CALL.answer(body, status, content_type)
    assert (answer.outcome, answer.summary, answer.breach) == (outcome, summary, "")
    assert answer.faults == ((str(status),) if summary else ())


@pytest.mark.parametrize(
    ("status", "content_type", "body", "breach", "departures"),
    [
        (201, "application/json", {"items": []}, "", ["status"]),
        (201, "application/json", {}, "items is missing", ["status"]),
        (204, "", b"", "", ["status"]),
        (200, "text/plain", {"items": []}, "", ["content-type"]),
        (200, "text/html", b"<p>", "the content type is text/html, not application/json", []),
        (200, "application/json", b"", "the body is empty", []),
        (
            200,
            "application/json",
            b'{"items": NaN}',
            "the body is not JSON: NaN is not a JSON value",
            [],
        ),
        (200, "Application/JSON; charset=latin-1", b'{"items": [], "\xe9": 1}', "", []),
        (200, "application/json; charset=hex", b'\xef\xbb\xbf{"items": []}', "", []),
        (400, "application/json", {}, "message is missing", []),
        (400, "application/problem+json", {"message": "a"}, "", ["content-type"]),
        (400, "text/plain", b"No", "", ["content-type"]),
    ],
)
def test_only_an_answer_that_a_client_cannot_use_is_a_breach(
    status, content_type, body, breach, departures
):
    answer = CALL.answer(body, status, content_type)
    assert (answer.breach, rules(answer)) == (breach, departures)


@pytest.mark.parametrize(
    ("head", "breach"),
    [
        ("x-left: 5", ""),
        ("Other: 5", "the header X-Left is missing"),
        ("X-Left: few", 'the header X-Left is "few", not of type integer'),
    ],
)
def test_declared_headers_are_checked(head, breach):
    call = Call(responses={"200": {"headers": {"X-Left": {"required": True, "schema": WHOLE}}}})
    assert call.answer(b"", head=head).breach == breach


def test_a_page_is_no_object_even_where_any_content_type_is_declared():
    call = Call(version="2.0", responses={"200": {"schema": thing()}})
    assert call.answer(b"<html>", content_type="text/html").breach.startswith("the content type")


@pytest.mark.parametrize(
    "body",
    [
        b"\xff\xfe\x00",
        b"[" * 50_000,
        b'{"items": "\\ud800"}',
        b"1e99999999999999999999",
        b"9" * 9_000,
    ],
    ids=["bytes", "deep", "surrogate", "exponent", "digits"],
)
def test_no_body_makes_decoding_fail(body):
    assert [CALL.answer(body, status).status for status in (200, 400, 500)] == [200, 400, 500]


@pytest.mark.parametrize(
    "body",
    [b'{"items": ' + b"[" * 5_000 + b"]" * 5_000 + b"}", b'{"n": ' + b"9" * 9_000 + b"}"],
    ids=["deep", "digits"],
)
def test_a_body_past_our_own_limits_is_unchecked_and_no_breach(body):
    answer = CALL.answer(body)
    assert (answer.breach, answer.departures) == ("", ())
    assert answer.unchecked.endswith("to be read")


def test_half_a_surrogate_pair_does_not_switch_validation_off():
    assert listing(price="\ud83d").breach == 'items[0].price is "\ufffd", not of type number'
    answer = listing(note={"text": "\ud83d"})
    assert (answer.breach, answer.departures, answer.unchecked) == ("", (), "")


def test_an_undeclared_success_may_fit_the_default_or_the_declared_success():
    call = Call(responses={"200": content(thing("id", id=WHOLE)), "default": PROBLEM})
    usual, default = call.answer({"id": 1}, 201), call.answer({"message": "a"}, 201)
    assert (usual.breach, rules(usual), default.breach, rules(default)) == ("", ["status"], "", [])
    assert call.answer({}, 201).breach == "id is missing"
    assert call.answer({"id": 1}, 400).breach == "message is missing"


@pytest.mark.parametrize("body", [b'{"a": 1}', b"%PDF\x00"])
def test_a_file_may_hold_anything_even_where_it_is_labelled_json(body):
    answer = Call.giving(TEXT | {"format": "binary"}).answer(body)
    assert (answer.breach, answer.departures) == ("", ())


def test_an_answer_in_xml_must_be_well_formed_and_is_otherwise_unchecked():
    call = Call(responses={"200": content(thing("p", p=TEXT), "application/xml")})
    broken, whole = (call.answer(each, 200, "application/xml") for each in (b"no", b"<a/>"))
    assert broken.breach.startswith("the body is not well-formed XML")
    assert (whole.breach, whole.unchecked[:15]) == ("", "the body is XML")
    [warning] = call.interface.lint()
    assert warning.message.startswith("call answers only in XML")
