"""Imported SoapUI projects against real services."""

import json
from dataclasses import asdict
from random import Random
from urllib.parse import parse_qs, unquote, urlsplit

import pytest

from certification.engine.options import OptionError, Options
from certification.engine.run import audition
from portal.network.policy import LOOPBACK
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.problems import SpecificationError
from registry.descriptions.specification import read_specification
from tests.registry.descriptions.formats.soapui import projects as p
from tests.registry.descriptions.formats.soapui.test_reader import mangled
from tests.support.auditions import musts, report_of
from tests.support.servers import serve

AWKWARD = 'a "b" \\ & <c/ ?=#é'
OK = p.assertion("Valid HTTP Status Codes", codes="200")
SCRIPT = p.step("groovy", "it", "<script>1</script>")
SCRIPTED = p.assertion("GroovyScriptAssertion", scriptText="assert 1")
SCRIPTED_JOIN = p.soap("join", "join", {"name": "Ada"}, SCRIPTED)
STRANGER = p.soap("it", "account", {"card": "0" * 16}, p.NO_FAULT)


def run(text, endpoint, beside=None, **options):
    files = {"project.xml": text, **(beside or {})}
    return report_of(files, endpoint, strategies=("suite",), **options)


def doubts(report):
    return " ".join(each.message for each in report.doubts)


@pytest.fixture
def library(examples):
    return examples.endpoint("library")


@pytest.fixture
def notes():
    """Keeps notes as they are sent. `calls` has every request."""

    class Notes:
        calls, kept = [], {}

    def answer(call):
        Notes.calls.append(call)
        if call.method == "POST":
            Notes.kept["n/1"] = json.loads(call.body)
            return 201, "application/json", '{"id": "n/1"}', {"Set-Cookie": "seen=1"}
        if note := Notes.kept.get(unquote(urlsplit(call.path).path.removeprefix("/api/notes/"))):
            return 200, "application/json", json.dumps(note)
        return 401 if "guarded" in call.path else 404, "application/json", "{}"

    with serve(answer) as Notes.url:
        yield Notes


def notes_project(*steps, **values):
    return p.project(p.case("notes", *steps), p.properties(**values), interface=p.NOTES)


@pytest.mark.parametrize(
    ("assertion", "verdict"),
    [
        (p.xpath("sum(//l:loans)", "2.0"), "passed"),
        (p.xpath("sum(//l:loans)", "2"), "passed"),
        (p.xpath("sum(//l:loans)", "2.5"), "failed"),
        (p.xpath("//l:loans", "<![CDATA[2]]>"), "passed"),
        (p.xpath("//l:loans", "<![CDATA[3]]>"), "failed"),
    ],
)
def test_an_expected_value_counts_as_soapui_writes_it(library, assertion, verdict):
    borrow = p.soap("borrow", "borrow", {"card": p.CARD, "books": "2"}, assertion)
    assert run(p.project(p.case("two books", p.JOIN, borrow)), library).verdict == verdict


def test_a_project_passes_on_the_correct_service(library):
    report = run(p.LENDING, library)
    assert (report.verdict, report.calls) == ("passed", 3 + 8), report.summary


@pytest.mark.parametrize(
    ("slug", "message"),
    [
        (
            "library-miscounts-fines",
            "giveBack gave a wrong answer in the case 'a fine is charged', step 'return',"
            " check 'the fine': //l:owed/text() is '1.20', expected '1.25'.",
        ),
        (
            "library-lends-one-too-many",
            "borrow was accepted in the case 'the limit holds', step 'one more';"
            " the step requires a refusal.",
        ),
    ],
)
def test_a_project_fails_on_a_changed_service_at_the_right_assertion(examples, slug, message):
    report = run(p.LENDING, examples.endpoint(slug))
    assert (report.verdict, [each.message for each in musts(report)]) == ("failed", [message])


@pytest.mark.parametrize(
    ("check", "passes"),
    [
        (p.assertion("Valid HTTP Status Codes", codes="201"), False),
        (p.assertion("Invalid HTTP Status Codes", codes="200"), False),
        (p.assertion("Simple Contains", token="MEMBER"), False),
        (p.assertion("Simple Contains", token="member", useRegEx="true"), False),
        (p.assertion("Simple NotContains", token="member"), False),
        (p.xpath("//l:standing", "mem*"), False),
        (p.xpath("//l:standing", "x*", allowWildcards="true"), False),
        (p.xpath("//l:absent", ""), False),
        (p.xpath("exists(//l:absent)", "false"), True),
        (p.xpath("count(//ns1:accountResponse/*)", "3"), True),
        (p.xpath("//l:accountResponse/*", "0.00"), True),
        (p.xpath("//l:loans", f'<x:loans xmlns:x="{p.NAMESPACE}">0</x:loans>'), True),
        (p.xpath("//l:loans", "<loans>0</loans>"), False),
        (p.xpath("'${join#Request#//*:name}' = 'Ada'", "true"), True),
    ],
)
def test_assertions_mean_what_they_do_in_soapui(library, check, passes):
    text = p.project(p.case("case", p.JOIN, p.soap("it", "account", {"card": p.CARD}, check)))
    assert run(text, library).verdict == ("passed" if passes else "failed")


def test_a_case_with_a_script_keeps_the_run_from_passing_and_a_disabled_one_does_not(library):
    report = run(p.project(p.case("fine", p.JOIN), p.case("scripted", SCRIPT)), library)
    assert report.verdict == "inconclusive"
    assert "its step 'it' is a script" in doubts(report)
    off = p.case("off", SCRIPT, p.JOIN, disabled="true")
    report = run(p.project(p.case("fine", p.JOIN), off), library)
    assert (report.verdict, report.calls) == ("passed", 1)


@pytest.mark.parametrize(
    "earlier",
    [(SCRIPT,), (p.step("jdbc", "insert"), STRANGER), (SCRIPTED_JOIN, STRANGER)],
    ids=["script", "database", "call"],
)
def test_a_case_that_may_need_data_from_an_unrunnable_one_accuses_nobody(library, earlier):
    report = run(p.project(p.case("fill", *earlier), p.case("read", STRANGER)), library)
    assert (report.verdict, report.findings, report.calls) == ("inconclusive", [], 1)
    assert "it may need data from the case 'fill'" in doubts(report)


def test_a_case_that_owes_nothing_to_an_unrunnable_one_still_fails(library):
    wrong = p.soap("it", "account", {"card": p.CARD}, p.xpath("//l:loans", "7"))
    fill, own = p.case("fill", SCRIPTED_JOIN), p.case("own", p.JOIN, wrong)
    assert run(p.project(fill, own), library).verdict == "failed"
    assert run(p.project(own, p.case("later", SCRIPT)), library).verdict == "failed"


@pytest.mark.parametrize(("method", "verdict"), [("read", "failed"), ("add", "inconclusive")])
def test_an_unrunnable_request_leaves_no_data_if_it_only_reads(method, verdict):
    earlier = p.case("earlier", p.rest("it", method, SCRIPTED, id="1"))
    later = p.case("later", p.rest("it", "read", OK, id="n/1"))
    with serve(lambda _: (400, "application/json", "{}")) as url:
        assert run(p.project(earlier, later, interface=p.NOTES), url).verdict == verdict


def test_a_later_case_gets_what_an_earlier_one_transferred_and_not_the_saved_value(library):
    first = p.case("first", p.JOIN, p.transfer("join:Response", "//*:card", "#Project#:card"))
    second = p.case("second", p.soap("it", "account", {"card": "${#Project#card}"}, p.NO_FAULT))
    assert run(p.project(first, second, p.properties(card="0" * 16)), library).verdict == "passed"


def test_a_case_runs_another_and_gets_its_return_properties(library):
    join = p.soap("join", "join", {"name": "${#TestCase#who}"}, p.NO_FAULT)
    keep = p.transfer("join:Response", "//*:card", "#TestCase#:card")
    helper = p.case("helper", join, keep, p.properties(who="", card=""), id="7", disabled="true")
    settings = p.texts(targetTestCase="7") + p.properties(who="Ada", card="")
    call = p.step("calltestcase", "run", settings, p.tag("returnProperties", p.texts(entry="card")))
    caller = p.case("caller", call, p.soap("it", "account", {"card": "${run#card}"}, p.NO_FAULT))
    report = run(p.project(helper, caller), library)
    assert (report.verdict, report.calls) == ("passed", 2)


def test_a_step_in_the_other_version_of_soap_is_sent_in_the_bindings_own(library):
    soap12 = "http://www.w3.org/2003/05/soap-envelope"
    check = p.xpath(f"declare namespace s='{soap12}'; count(/s:Envelope/s:Body/*)", "1")
    join = p.soap("join", "join", {"name": "Ada"}, p.NO_FAULT, check, envelope=soap12)
    assert run(p.project(p.case("case", join)), library).verdict == "passed"


@pytest.mark.parametrize(
    ("steps", "reason"),
    [
        (p.soap("it", "account", {"card": "?"}, p.NO_FAULT), "request breaks the schema"),
        (p.goto("join", "true()"), "went back 100 times"),
        (p.step("delay", "it", "<delay>9000000</delay>"), "may wait for 900 s"),
        (
            p.soap("it", "join", {"name": "${#TestCase#a}"}, p.FAULT) + p.properties(a="<b>c</b>"),
            "looks like XML",
        ),
    ],
)
def test_a_flaw_in_the_project_is_not_held_against_the_service(library, steps, reason):
    report = run(p.project(p.case("case", p.JOIN, steps)), library)
    assert report.verdict == "inconclusive"
    assert reason in doubts(report)


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        (p.JOIN, "may have side effects"),
        (p.JOIN.replace("operation>join", "operation>account"), "it is not sent"),
    ],
)
def test_a_live_endpoint_gets_no_request_with_side_effects_whatever_it_is_called(step, reason):
    files = {"project.xml": p.project(p.case("case", step)), "audition.yaml": "safe: [account]"}
    specification = read_specification(Bundle((n, c.encode()) for n, c in files.items()))
    calls = []
    with serve(calls.append) as url:
        options = Options(endpoint=url, policy=LOOPBACK, strategies=("suite",))
        *_, finished = audition(specification, options)
    assert (finished.report.verdict, calls) == ("inconclusive", [])
    assert reason in doubts(finished.report)


def test_expanded_text_stays_text_in_json_and_urls_and_headers(notes):
    text = notes_project(
        p.rest(
            "add",
            "add",
            body='{"text": "<${#Project#t}>", "n": ${#Project#n}, "bare": ${#Project#t}}',
            headers={"X-Note": "${#Project#lines}", "Host": "saved.invalid"},
        ),
        p.transfer("add:Response", "$.id", "read:id"),
        p.rest("read", "read", OK, id="stale", q="${#Project#t}"),
        t=AWKWARD,
        n="5",
        lines="a\nX-Other: b",
    )
    assert run(text, notes.url).verdict == "passed"
    add, read = notes.calls
    assert json.loads(add.body) == {"text": f"<{AWKWARD}>", "n": 5, "bare": AWKWARD}
    assert ("X-Other" in add.headers, f"http://{add.headers['Host']}") == (False, notes.url)
    assert urlsplit(read.path).path == "/api/notes/n%2F1"
    assert parse_qs(urlsplit(read.path).query) == {"q": [AWKWARD]}
    assert "Cookie" not in read.headers


def json_path(kind, path, content, **settings):
    return p.assertion(f"JsonPath {kind}", path=path, content=content, **settings)


@pytest.mark.parametrize(
    ("check", "passes"),
    [
        (json_path("Match", "price", "1.50"), True),
        (json_path("Match", "$.price", "1.6"), False),
        (json_path("Match", "$.done", "1"), False),
        (json_path("Match", "$.none", ""), True),
        (json_path("Match", "$.tags[*].name", "[a, b]"), True),
        (json_path("Match", "$.tags[?(@.name == 'b')].name", "b"), True),
        (json_path("Match", "$.tags.length()", "2"), True),
        (json_path("Count", "$.tags", "2"), True),
        (json_path("Count", "$.tags[*]", "3"), False),
        (json_path("Existence Match", "$.absent", "false"), True),
        (json_path("Existence Match", "$.absent", "true"), False),
        (json_path("RegEx Match", "$.tags[0].name", "true", regEx=r"\p{Lower}"), True),
        (json_path("RegEx Match", "$.tags[0].name", "false", regEx="a"), False),
        (p.xpath("//l:Response[1]/l:tags[1]/l:e[2]/l:name[1]/text()", "b"), True),
        (p.xpath("//price", "2"), False),
    ],
)
def test_assertions_on_json_mean_what_they_do_in_soapui(notes, check, passes):
    body = '{"price": 1.5, "done": true, "none": null, "tags": [{"name": "a"}, {"name": "b"}]}'
    text = notes_project(p.rest("add", "add", body=body), p.rest("read", "read", check, id="n/1"))
    assert run(text, notes.url).verdict == ("passed" if passes else "failed")


def test_transfers_into_a_json_body_keep_its_types(notes):
    text = notes_project(
        p.transfer("#Project#:n", "", "add:Request", "$.number"),
        p.transfer("#Project#:n", "", "add:Request", "$.text").replace('"to add', '"again to add'),
        p.rest("add", "add", body='{"number": 1, "text": "1", "other": ${#Project#n}}'),
        n="5",
    )
    assert run(text, notes.url).verdict == "passed"
    assert json.loads(notes.calls[0].body) == {"number": 5, "text": "5", "other": 5}


def test_a_case_that_failed_is_not_played_again_over_what_it_left_behind(notes):
    report = run(notes_project(p.rest("add", "add", OK, body="{}")), notes.url)
    assert (report.verdict, len(notes.calls)) == ("failed", 1)


def test_a_status_that_a_step_expects_is_no_barrier(notes):
    refused = p.assertion("Valid HTTP Status Codes", codes="401")
    text = notes_project(
        p.rest("add", "add", body='{"a": 1}'),
        p.rest("guarded", "read", refused, id="guarded"),
        p.rest("read", "read", OK, id="n/1"),
    )
    assert run(text, notes.url).verdict == "passed"


def test_an_openapi_document_beside_the_project_names_the_operations_and_judges_the_answers(notes):
    reply = {"content": {"application/json": {"schema": {"type": "array"}}}, "description": ""}
    paths = {"/notes": {"post": {"operationId": "addNote", "responses": {"201": reply}}}}
    document = json.dumps({"openapi": "3.0.3", "info": {"title": "Notes"}, "paths": paths})
    text = notes_project(p.rest("add", "add", body="{}"))
    report = run(text, f"{notes.url}/api", {"openapi.json": document})
    assert [(each.check, each.operation) for each in musts(report)] == [("schema", "addNote")]
    assert notes.calls[0].path == "/api/notes"


def test_saved_passwords_are_never_shown_and_saved_credentials_never_sent(notes):
    credentials = p.tag("credentials", p.texts(username="ada", password="saved-one"))
    body = '{"password": "saved-two", "again": "${#Project#dbPassword}"}'
    text = notes_project(
        p.rest("add", "add", credentials, body=body),
        p.rest("read", "read", json_path("Match", "$.again", "other"), id="n/1"),
        dbPassword="saved-three",
    )
    report = run(text, notes.url)
    assert report.verdict == "failed"
    assert "saved-" not in json.dumps(asdict(report))
    assert json.loads(notes.calls[0].body) == {"password": "saved-two", "again": "saved-three"}
    assert "Authorization" not in notes.calls[0].headers


def test_a_mangled_project_ends_in_a_verdict_or_a_refusal(library):
    random, verdicts = Random(9), set()
    for _ in range(40):
        try:
            verdicts.add(run(mangled(p.LENDING, random), library, max_seconds=2).verdict)
        except (SpecificationError, OptionError):
            verdicts.add("refused")
    assert {"passed", "inconclusive"} <= verdicts
