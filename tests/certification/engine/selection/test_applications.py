import time
from contextlib import contextmanager

import pytest
from lxml import etree

from certification.engine.selection.applications.assessing import assess
from certification.engine.selection.applications.drawing import drawing
from certification.engine.selection.applications.partners import Partner
from certification.engine.selection.applications.paths import (
    Visit,
    component_paths,
    graph_paths,
    told,
)
from certification.engine.selection.applications.reader import read_application
from certification.engine.selection.examples import read_examples
from certification.engine.selection.selecting import select
from portal.demo.examples.choices import AGENCY, CANDIDATES
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.problems import SpecificationError
from tests.certification.engine.selection.services import api, interface, options, running
from tests.support.servers import closed_port, serve

FILES = Bundle.from_paths([AGENCY]).files
HOLD = 0.6
CHAIN = """
application: Chain
start: main
clocks: [c]
variables: {code: null}
components: {first: first, second: second}
edges:
  - {from: main, to: first, action: Ask, reset: c}
  - {from: first, to: second, action: Pass, set: {code: issued}}
  - {from: second, to: main, action: Tell, when: c < 0.2}
"""
ISSUE = api({"issue": ({"n": "boolean"}, {"code": "integer"})}, "get")
REDEEM = api({"redeem": ({"code": "integer:int32"}, "boolean")}, "get")
PROTOCOL = "{protocol: P, initial: s, variables: {%s: null}, transitions: [{from: s, %s}]}"


def agency(old=b"", new=b""):
    return read_application(Bundle((name, each.replace(old, new)) for name, each in FILES.items()))


def chain():
    files = {
        "chain.yaml": CHAIN.encode(),
        "first/api.json": ISSUE.files["openapi.json"],
        "first/p.yaml": (PROTOCOL % ("issued", "call: issue, set: {issued: result.code}")).encode(),
        "second/api.json": REDEEM.files["openapi.json"],
        "second/p.yaml": (PROTOCOL % ("code", "call: redeem, inputs: {code: =code}")).encode(),
    }
    return read_application(Bundle(files.items()))


def assessed(application, component, bundle, endpoint, partners=None):
    *_, last = assess(application, component, interface(bundle), options(endpoint), partners)
    return last.assessment


def outline(path):
    words = []
    for leg in path:
        is_visit = isinstance(leg, Visit)
        taken = [each.transition for each in leg.edges] if is_visit else []
        words += [each.call + "!" * bool(each.fault) for each in taken] or [leg.action]
    return " ".join(words)


@contextmanager
def hurried(slug):
    service = CANDIDATES[slug].service()
    service.hold = HOLD

    def handle(call):
        reply = service.respond(call.body, "")
        return reply.status, reply.content_type, reply.body

    with serve(handle) as endpoint:
        yield endpoint


def test_the_travel_agency_has_the_papers_seven_sequences():
    application = agency()
    own = {outline([each]) for each in component_paths(application, "hotel")}
    assert own >= {"checkDate!", "checkDate singleRoom confirm", "checkDate doubleRoom confirm"}
    whole = {outline(each): told(each) for each in graph_paths(application)}
    assert whole.keys() >= {
        "HotelReservation checkDate!",
        "HotelReservation checkDate doubleRoom confirm Notice",
        "HotelReservation checkDate singleRoom confirm Notice",
    }
    assert whole["WeatherRequest forecast WeatherInfo"] == (
        "<?WeatherRequest; -; c=0>.<?forecast; -; ->.<!humidity; -; ->.<!WeatherInfo; c < 10; ->"
    )


def test_loops_are_bounded():
    def most_refusals(loops):
        application = agency(b"start: main", b"start: main\nloops: %d" % loops)
        return max(outline([e]).count("checkDate!") for e in component_paths(application, "hotel"))

    assert [most_refusals(each) for each in (0, 1, 3)] == [0, 1, 3]


@pytest.mark.parametrize(
    ("slug", "verdict", "step", "reason"),
    [
        ("lodging-enquiries", "failed", 1, "The types do not fit"),
        ("lodging-crashes-on-leap-days", "failed", 2, "an HTML page"),
        ("lodging-takes-any-date", "failed", 3, "checkDate was accepted"),
        ("lodging-charges-dollars", "failed", 4, "but currency is 'USD'"),
        ("lodging", "passed", 4, "all four steps"),
    ],
)
def test_of_five_hotels_one_falls_out_at_each_step_and_one_stays(slug, verdict, step, reason):
    candidate = Bundle.from_paths([CANDIDATES[slug].specification])
    with hurried(slug) as endpoint:
        found = assessed(agency(b" 5", b" %.1f" % HOLD), "hotel", candidate, endpoint)
    assert (found.verdict, found.step) == (verdict, step)
    assert reason in found.reason
    if verdict == "passed":
        assert {each.step for each in found.cases} == {2, 3, 4}


@pytest.mark.parametrize(
    ("last", "verdict", "mapping"),
    [(lambda x, y: y - x, "passed", "g(y=a, x=b)"), (lambda x, y: x * y, "failed", "")],
)
def test_without_a_suite_the_protocol_settles_operation_and_order(last, verdict, mapping):
    ours, theirs = ((dict.fromkeys(names, "integer"), "integer") for names in ("ab", "xy"))
    transition = "call: less, inputs: {a: 7, b: 3}, post: result = 4"
    files = {
        "till.yaml": b"{application: Till, start: main, components: {sums: sums}, edges: "
        b"[{from: main, to: sums, action: Ask}, {from: sums, to: main, action: Tell}]}",
        "sums/api.json": api({"less": ours}, "get").files["openapi.json"],
        "sums/p.yaml": (PROTOCOL % ("unused", transition)).encode(),
    }
    application = read_application(Bundle(files.items()))
    with running(lambda x, y: x + y, last) as (endpoint, heard):
        found = assessed(application, "sums", api({"f": theirs, "g": theirs}, "get"), endpoint)
    assert (found.verdict, found.selection.operations["less"].mapping) == (verdict, mapping)
    assert found.calls == len(heard)


def test_a_service_that_is_down_does_not_fall_out():
    with closed_port() as endpoint:
        assert assessed(chain(), "first", ISSUE, endpoint).verdict == "inconclusive"


def test_a_candidate_too_slow_for_the_graph_falls_out_at_the_last_step():
    with running(lambda n: time.sleep(0.35) or {"code": int(n)}) as (endpoint, _):
        found = assessed(chain(), "first", ISSUE, endpoint)
    assert (found.verdict, found.step) == ("failed", 4)
    assert "the application needs c < 0.2" in found.reason


def test_a_candidates_answer_is_passed_on_and_a_slow_partner_is_not_its_fault():
    application = chain()
    *_, last = select(
        read_examples(application.components["second"].specification), interface(REDEEM)
    )
    with (
        running(lambda n: {"code": 42 + n}) as (endpoint, _),
        running(lambda code: time.sleep(0.35) or True) as (other, heard),
    ):
        partner = Partner(interface(REDEEM), last.selection.wrapper, options(other))
        found = assessed(application, "first", ISSUE, endpoint, {"second": partner})
    assert heard in ([(0, {"code": 42})], [(0, {"code": 43})])
    assert (found.verdict, found.step) == ("inconclusive", 4)


def test_an_answer_that_the_next_component_cannot_take_is_a_reason_to_fall_out():
    with running(lambda n: {"code": 2**40 + n}) as (endpoint, _):
        found = assessed(chain(), "first", ISSUE, endpoint)
    assert (found.verdict, found.step) == ("failed", 4)
    assert found.reason.startswith("Its answer cannot be passed on to second")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b"to: car", b"to: cra", "'cra' is not among the components or nodes. Did you mean 'car'"),
        (b"Voucher, when: c < 10", b"Voucher, when: d < 10", "'when' compares one of the 'clocks'"),
        (b"expect: currency", b"expect: curency", "Did you mean 'currency'?"),
        (b"car: car", b"car: van", "there are no files at 'van'"),
        (b"to: car", b"to: hotel", "no edges lead from 'main' to 'car'"),
        (b"start: main", b"start: main\nloops: 9", "'loops' is a whole number from 0 to 3"),
    ],
)
def test_a_wrong_application_is_refused_with_its_line(old, new, message):
    with pytest.raises(SpecificationError, match=r"agency\.application\.yaml:\d+: ") as refusal:
        agency(old, new)
    assert message in str(refusal.value)


def test_the_drawing_shows_states_and_keeps_text_as_text():
    application = agency(b"action: Notice", b'action: "<b>&amp;"')
    svg = etree.fromstring(drawing(application, {"hotel": ("ready", "2 suitable")}))
    (hotel,) = svg.xpath("//*[contains(@class, 'is-ready')]")
    assert "2 suitable" in "".join(hotel.itertext())
    assert "<b>&amp; [c < 10]" in [each.text.strip() for each in svg.iter("{*}text")]
