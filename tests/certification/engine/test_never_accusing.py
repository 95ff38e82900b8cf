"""Where the service may be right, the verdict is never `failed`."""

from itertools import count

import pytest

from tests.certification.engine.toys import Raw, Tank, Toy, envelope, require, status_of
from tests.support.auditions import musts, report_of
from tests.support.servers import Drop, Hang, closed_port, dropping, endless, hanging, serve


class Doubler(Toy):
    OPERATIONS = {"scale": "x:real -> y:ratio"}
    FILES = {
        "p.yaml": """
protocol: Scale
initial: idle
transitions: [{from: idle, call: scale, post: result.y = input.x * 1.1}]
"""
    }

    def scale(self, _, x):
        return {"y": x * 1.1}


def troubled(trouble, when):
    """A tank that has this trouble on each call whose number `when` accepts."""

    class Troubled(Tank):
        numbers = count(1)

        def handle(self, call):
            if when(next(self.numbers)):
                if isinstance(trouble, tuple):
                    return trouble
                raise trouble
            return super().handle(call)

    return Troubled()


def test_floating_point_rounding_is_no_fault():
    assert Doubler().audition().verdict == "passed"


def test_an_operation_that_refuses_every_value_is_inconclusive_and_names_its_fields():
    class Picky(Tank):
        def open(self, tank, label):
            require(label == "the secret")
            return super().open(tank, label)

    report = Picky().audition()
    assert (report.verdict, report.findings) == ("inconclusive", [])
    assert report.summary == (
        "open never succeeded: it refused every call, the last with fault Client: No. "
        "Supply working values for label under 'inputs'."
    )
    supplied = Picky().files() | {"audition.yaml": "inputs: {open: {label: =params.label}}"}
    assert Picky().audition(supplied, params={"label": "the secret"}).verdict == "passed"


def test_once_an_operation_has_succeeded_a_refusal_of_a_legal_call_fails():
    class Short(Tank):
        def open(self, tank, label):
            require(len(label) < 20)
            return super().open(tank, label)

    [finding] = musts(Short().audition())
    assert (finding.check, len(finding.steps[0].inputs["label"])) == ("refused", 20)


@pytest.mark.parametrize("status", [401, 403, 407, 502, 504])
def test_a_barrier_in_front_of_everything_is_inconclusive(status):
    report = troubled((status, "text/html", "<html>No</html>"), lambda _: True).audition()
    assert (report.verdict, report.findings) == ("inconclusive", [])
    assert str(status) in report.summary


def test_a_barrier_never_counts_as_refusing_an_illegal_call():
    class Forbidding(Tank):
        def gauge(self, tank):
            if not tank["state"]:
                raise Raw(403, "text/plain", "Forbidden")
            return super().gauge(tank)

    report = Forbidding().audition()
    assert report.verdict == "inconclusive"
    assert status_of(report, "illegal call", "gauge in none") == "missed"


def test_a_passing_429_only_delays_the_run():
    assert troubled((429, "text/plain", "Slow"), lambda n: n == 9).audition().verdict == "passed"


def test_a_kept_connection_that_closes_once_is_forgiven_and_the_call_is_not_doubled():
    tank = troubled(Drop, lambda number: number == 3)
    report = tank.audition()
    assert report.verdict == "passed"
    assert "one connection at a time" in report.notes[0]
    assert next(tank.numbers) == report.calls + 1


def test_a_hang_that_does_not_recur_is_inconclusive():
    report = troubled(Hang, lambda number: number == 3).audition(timeout=1)
    assert (report.verdict, report.findings) == ("inconclusive", [])
    assert "did not happen again" in report.summary


@pytest.mark.parametrize(
    ("server", "verdict", "cause"),
    [
        (hanging, "failed", "no answer came within 0.5 s"),
        (dropping, "failed", "the connection was dropped"),
        (endless, "inconclusive", "streams without end"),
        (closed_port, "inconclusive", "could not be reached"),
        (lambda: serve(lambda _: (200, "text/xml", "<same/>")), "failed", "not valid"),
    ],
)
def test_a_service_that_does_not_work_at_all_is_told_why(server, verdict, cause):
    with server() as url:
        report = report_of(
            Tank().files(), url, max_calls=200, timeout=5 if server is endless else 0.5
        )
    assert report.verdict == verdict
    assert cause in report.summary


def test_a_condition_without_a_value_is_a_doubt_about_the_protocol():
    files = Doubler().files()
    files["p.yaml"] = files["p.yaml"].replace("* 1.1", "/ 0")
    report = Doubler().audition(files)
    assert report.verdict == "inconclusive"
    assert "cannot be decided" in report.summary


def test_a_token_that_was_not_issued_is_never_another_conversations():
    class Numbered(Tank):
        OPERATIONS = {k: v.replace("token:text", "token:int") for k, v in Tank.OPERATIONS.items()}

        def opened(self, **values):
            token = len(self.log)
            self.memories[token].update(values)
            return {"token": token}

    assert Numbered().audition().verdict == "passed"


def test_an_opening_call_with_no_token_field_starts_another_conversation():
    class Login(Tank):
        OPERATIONS = Tank.OPERATIONS | {
            "open": "label:text -> token:text",
            "leave": "token:text ->",
        }
        FILES = {"p.yaml": Tank.FILES["tank.yaml"] + "  - {from: ready, to: none, call: leave}"}

        def open(self, tank, label):
            return self.opened(state="ready", label=label)

        def leave(self, tank):
            require(tank["state"] == "ready")
            tank.clear()

    report = Login().audition()
    assert (report.verdict, report.findings) == ("passed", [])


def test_one_canned_answer_that_happens_to_be_valid_earns_no_pass():
    canned = envelope("<t:scaleResponse><t:y>1</t:y></t:scaleResponse>")
    with serve(lambda _: (200, "text/xml", canned)) as url:
        report = report_of({"toy.wsdl": Doubler().wsdl()}, url, max_calls=100)
    assert report.verdict == "inconclusive"
    assert report.summary.startswith("The endpoint answered every call with the same bytes")


@pytest.mark.parametrize(("path", "verdict"), [("/health", "passed"), ("/", "inconclusive")])
def test_a_constant_answer_passes_only_if_it_is_not_given_to_every_path(path, verdict):
    document = """
openapi: 3.0.3
info: {title: Health, version: '1'}
paths: {/health: {get: {responses: {'200': {description: Up}}}}}
"""
    with serve(lambda call: (200 if call.path.startswith(path) else 404, "", "")) as url:
        assert report_of({"api.yaml": document}, url, max_calls=20).verdict == verdict
