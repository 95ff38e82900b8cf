import threading
from contextlib import suppress

import pytest

from certification.engine.reports.text import story
from portal.demo.examples.hotel import Hotel
from portal.demo.examples.soap import Refusal, Reply, text
from portal.demo.examples.travel import ConfirmsFirst, Travel
from tests.certification.engine.proxy.stories import statuses, travelled
from tests.support.auditions import musts
from tests.support.servers import closed_port

ALL = ("suite", "disciplined", "malicious")
PRICED = {
    "trip.protocol.yaml": """
protocol: Trip
initial: open
transitions:
  - {from: open, call: bookTrip, post: result.price = 90 * input.nights}
""",
    "trip.suite.yaml": """
suite: Trips
cases:
  - case: Pisa has twelve rooms
    steps: [{call: findRooms, inputs: {city: Pisa}, expect: [result.rooms = 12]}]
""",
}


def forwarded(examples):
    return {"endpoint": examples.endpoint("hotel-test"), "takes_side_effects": True}


def test_a_well_behaved_service_passes_and_meets_every_fault(examples):
    report = travelled(examples, more=PRICED, strategies=ALL, **forwarded(examples))
    assert (report.verdict, report.findings) == ("passed", [])
    assert statuses(report, "dependency") == {"hotel": "covered"}
    injected = statuses(report, "injected fault")
    assert len(injected) == 14
    assert set(injected.values()) == {"covered"}
    assert examples.service("hotel-test").reservations


def test_confirming_before_reserving_fails_with_the_call_marked(examples):
    [finding] = musts(travelled(examples, ConfirmsFirst, **forwarded(examples)))
    assert finding.check == "dependency"
    assert "confirm is not allowed in state" in finding.message
    [step] = finding.steps
    told = [(each.operation, each.source, bool(each.breach)) for each in step.trail]
    assert told[:2] == [("confirm", "refused", True), ("reserve", "forwarded", False)]
    assert '!! hotel: confirm(reservation="pending")' in story(finding.message, finding.steps)


def test_an_invalid_call_to_the_dependency_fails(examples):
    class AsksForRome(Travel):
        def find_rooms(self, request):
            with suppress(Refusal):
                self.ask(self.hotel, "search", city="Rome")
            return super().find_rooms(request)

    [finding] = musts(travelled(examples, AsksForRome))
    assert "search is not valid" in finding.message
    assert "Rome" in finding.message


def test_a_live_endpoint_gets_only_the_safe_calls(examples):
    report = travelled(examples, endpoint=examples.endpoint("hotel"))
    assert report.verdict == "passed"
    assert examples.calls("hotel")
    assert not examples.service("hotel").reservations


def test_invented_answers_excuse_the_services_own_conditions(examples):
    report = travelled(examples, more=PRICED, strategies=ALL)
    assert (report.verdict, report.findings) == ("passed", [])
    assert any("Not held against the service" in each for each in report.notes)


def test_real_answers_do_not_excuse_them(examples):
    class Overcharges(Travel):
        def book_trip(self, request):
            return super().book_trip(request) | {"price": 1}

    report = travelled(examples, Overcharges, PRICED, **forwarded(examples))
    assert [each.check for each in musts(report)] == ["post"]


def test_the_mock_offers_what_a_choosy_service_needs(examples):
    class NeedsRooms(Travel):
        def book_trip(self, request):
            if int(self.find_rooms(request)["rooms"]) < 1:
                raise Refusal("Unavailable", "No room is free.")
            return super().book_trip(request)

    assert travelled(examples, NeedsRooms).verdict == "passed"


class Crashes(Travel):
    def ask(self, hotel, operation, **fields):
        try:
            return super().ask(hotel, operation, **fields)
        except Refusal as error:
            raise LookupError from error

    def respond(self, message, cookies):
        try:
            return super().respond(message, cookies)
        except LookupError:
            return self.failure

    failure = Reply(500, b"<html><body>Oops</body></html>", "text/html")


class SaysBadGateway(Crashes):
    failure = Reply(502, b"The hotel is away.", "text/plain")


def test_a_crash_under_an_injected_fault_fails(examples):
    findings = musts(travelled(examples, Crashes, strategies=ALL))
    assert {each.check for each in findings} == {"graceful"}
    assert all(each.message.startswith("When the call of") for each in findings)


def test_a_gateway_status_is_graceful_under_an_injected_fault(examples):
    assert travelled(examples, SaysBadGateway, strategies=ALL).verdict == "passed"


def test_confirming_a_reservation_that_failed_is_found_by_injection(examples):
    class ConfirmsRegardless(Travel):
        def book_trip(self, request):
            try:
                held = text(self.ask(self.hotel, "reserve", city="Pisa", nights="1"), "reservation")
            except Refusal:
                held = ""
            self.ask(self.hotel, "confirm", reservation=held)
            return {"reference": "r", "price": 1}

    [finding] = musts(travelled(examples, ConfirmsRegardless, strategies=ALL))
    assert finding.check == "dependency"
    assert "call of reserve on hotel met" in finding.message


def test_a_retry_after_a_lost_answer_is_no_breach(examples):
    class Retries(Travel):
        def ask(self, hotel, operation, **fields):
            with suppress(Refusal):
                return super().ask(hotel, operation, **fields)
            return super().ask(hotel, operation, **fields)

    assert travelled(examples, Retries, strategies=ALL, **forwarded(examples)).verdict == "passed"


class GivesRoomsAway(Hotel):
    def reserve(self, request):
        return super().reserve(request) | {"price": 0}


class WritesNonsense(Hotel):
    def reserve(self, request):
        return super().reserve(request) | {"price": "cheap"}


@pytest.mark.parametrize("hotel", [GivesRoomsAway, WritesNonsense])
def test_a_misbehaving_dependency_is_not_held_against_the_service(examples, hotel):
    examples.deploy("hotel-test", hotel())
    report = travelled(examples, Crashes, **forwarded(examples))
    assert (report.verdict, report.findings) == ("inconclusive", [])
    assert report.summary.startswith("hotel answered reserve with a message that")


def test_a_dependency_that_is_down_is_not_either(examples):
    with closed_port() as endpoint:
        report = travelled(examples, Crashes, endpoint=endpoint, takes_side_effects=True)
    assert (report.verdict, report.findings) == ("inconclusive", [])
    assert report.summary.startswith("hotel gave no answer")


def test_a_background_jobs_breach_is_not_tied_to_a_case(examples):
    stop, jobs = threading.Event(), []

    class Busy(Travel):
        def __init__(self, hotel):
            super().__init__(hotel=hotel)
            jobs.append(threading.Thread(target=self.poll))

        def poll(self):
            while not stop.wait(0.01):
                with suppress(Refusal):
                    Travel(hotel=self.hotel).ask(self.hotel, "confirm", reservation="old")

        def book_trip(self, request):
            if not jobs[0].ident:
                jobs[0].start()
            stop.wait(0.04)
            return super().book_trip(request)

    try:
        report = travelled(examples, Busy)
    finally:
        stop.set()
        jobs[0].join()
    assert (report.verdict, report.findings) == ("passed", [])
    assert any("could not be tied to a case" in each for each in report.notes)


def test_a_dependency_that_is_never_called_is_not_checked(examples):
    report = travelled(examples, lambda hotel: Travel(hotel=examples.endpoint("hotel-test")))
    assert report.verdict == "passed"
    assert statuses(report, "dependency") == {"hotel": "missed"}
    assert "The dependency hotel was not checked" in " ".join(report.notes)


def test_faults_that_a_limit_left_out_are_reported(examples):
    report = travelled(examples, strategies=ALL, calls=20, **forwarded(examples))
    assert report.verdict == "passed"
    assert len(statuses(report, "injected fault")) == 14
    assert any(each.startswith("Not checked: ") for each in report.notes)
