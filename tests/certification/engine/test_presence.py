"""A mistyped endpoint is never blamed on the service."""

import pytest

from certification.engine.levels.check import check
from certification.engine.options import DEFAULT_BUDGET
from tests.certification.engine.recording.support import options_for, specification_of
from tests.certification.engine.test_taking_turns import Door
from tests.certification.engine.toys import Raw, Tank, envelope
from tests.support.auditions import musts, report_of
from tests.support.servers import serve

PAGE = 404, "text/html", "<html><h1>Not Found</h1></html>"
FRONT_PAGE = 200, "text/html", "<!DOCTYPE html><html><div id=app></div></html>"
JSON = 404, "application/json", '{"detail": "Not Found"}'
ADVICE = "Nothing seems to be served at this endpoint: it answered with status"
LOOKUP = """
openapi: 3.0.3
info: {title: Shelves, version: "1"}
servers: [{url: /v2}]
paths:
  /shelves/{shelf}:
    get:
      operationId: getShelf
      parameters: [{name: shelf, in: path, required: true, schema: {type: integer}}]
      responses:
        "200": {description: The shelf.}
        "404":
          description: No such shelf.
          content: {application/json: {schema: {type: object, required: [code]}}}
"""
TYPED = LOOKUP.replace("The shelf.", "It, content: {application/json: {schema: {type: object}}}")
LISTING = """
  /shelves:
    get: {operationId: listShelves, responses: {"200": {description: Every shelf.}}}
"""
SUITE = "suite: S\ncases: [{case: One, steps: [{call: getShelf, inputs: {shelf: 1}}]}]"
SHELVES = {"api.yaml": LOOKUP + LISTING, "s.yaml": SUITE}


@pytest.mark.parametrize(
    ("files", "answer"),
    [(Tank().files(), PAGE), (Door().files(), (405, "", "")), (SHELVES, PAGE), (SHELVES, JSON)],
)
def test_an_address_at_which_nothing_is_served_is_inconclusive_and_soon_left(files, answer):
    with serve(lambda _: answer) as url:
        report = report_of(files, url)
    [doubt] = report.doubts
    assert (report.verdict, report.findings, report.notes) == ("inconclusive", [], [])
    assert f"{ADVICE} {answer[0]}, and no call succeeded. Check its address" in report.summary
    assert doubt.steps[0].exchange.status == answer[0]
    assert {each.strong for each in report.cases} <= {"inconclusive"}
    assert report.calls < DEFAULT_BUDGET / 4


@pytest.mark.parametrize("files", [Tank().files(), {"api.yaml": TYPED + LISTING, "s.yaml": SUITE}])
def test_a_site_that_gives_its_front_page_at_any_address_is_not_the_service(files):
    with serve(lambda _: FRONT_PAGE) as url:
        report = report_of(files, url)
    assert (report.verdict, report.findings) == ("inconclusive", [])
    assert "it answered with a web page, and" in report.summary
    assert report.calls < DEFAULT_BUDGET / 4


def test_neither_a_comment_above_a_front_page_nor_its_head_alone_shows_the_service():
    head = LISTING.replace("get:", "head:")
    page = f"<!-- a -->\n<!-- <b> -->{FRONT_PAGE[2]}"
    with serve(lambda call: (200, "text/html", page * (call.method != "HEAD"))) as url:
        report = report_of({"api.yaml": TYPED + head}, url, max_calls=40)
    assert (report.verdict, report.findings) == ("inconclusive", [])


def test_a_page_that_the_document_promises_shows_the_service():
    pages = LISTING.replace("Every shelf.", "All, content: {text/html: {}}")
    with serve(lambda call: FRONT_PAGE if call.path == "/shelves" else JSON) as url:
        report = report_of({"api.yaml": TYPED + pages}, url, max_calls=40)
    assert "code is missing" in musts(report)[0].message


def test_a_web_page_counts_once_another_answer_shows_the_service():
    with serve(lambda call: (200, "", "") if call.path == "/shelves" else FRONT_PAGE) as url:
        report = report_of({"api.yaml": TYPED + LISTING}, url, max_calls=40)
    assert "the content type is text/html" in musts(report)[0].message


def test_where_only_an_id_may_be_wrong_the_report_also_asks_for_values():
    def web_server(call):
        return PAGE if len(call.path) < 16 else (414, "text/html", "<h1>Too long</h1>")

    with serve(web_server) as url:
        report = report_of({"api.yaml": LOOKUP}, url, max_calls=60)
    assert (report.verdict, report.findings) == ("inconclusive", [])
    assert report.summary.endswith("base path, /v2. If that is right, supply working values.")
    assert report.doubts[1].operation == "getShelf"


def test_an_error_page_counts_once_a_later_answer_shows_the_service():
    with serve(lambda call: (200, "", "") if call.path == "/shelves" else PAGE) as url:
        report = report_of(SHELVES, url, max_calls=40)
    assert musts(report)[0].message == "getShelf answered with an HTML page with status 404."
    assert (report.verdict, report.cases[0].strong) == ("failed", "failed")


def test_a_service_that_crashes_on_every_call_still_fails():
    with serve(lambda _: (500, "text/html", "<h1>Oops</h1>")) as url:
        assert report_of(Tank().files(), url, max_calls=40).verdict == "failed"


def test_a_soap_fault_shows_the_service_whatever_its_status():
    fault = envelope("<s:Fault><faultcode>s:Client</faultcode><faultstring/></s:Fault>")

    class Lost(Tank):
        def open(self, tank, label):
            raise Raw(404, "text/xml", fault)

    assert ADVICE not in Lost().audition(max_calls=40).summary


def test_under_a_contract_the_address_is_known_so_a_404_is_wrong_behaviour():
    with serve(lambda _: JSON) as url:
        *_, checked = check(specification_of(SHELVES), options_for(url))
    assert checked.signs["behaviour"] == "bad"
