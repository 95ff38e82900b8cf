import json
import signal
import threading

import pytest
from lxml import etree

from portal.cli.main import main
from portal.cli.stopping import Stop
from tests.certification.engine.toys import Tank
from tests.support.processes import wait_until
from tests.support.servers import Hang

SUITE = """
suite: Two
cases:
  - case: a new tank is empty
    steps:
      - {call: open, inputs: {label: a}, set: {token: result.token}}
      - {call: gauge, inputs: {token: =token}, expect: [result.level = LEVEL]}
  - case: a tank is filled
    steps:
      - {call: open, inputs: {label: a}, set: {token: result.token}}
      - {call: fill, inputs: {token: =token, litres: 1}}
"""


class Stalling(Tank):
    """Has the command signalled while a call hangs."""

    FILES = {}

    def __init__(self, number):
        super().__init__()
        self.number = number

    def fill(self, tank, litres):
        signal.pthread_kill(threading.main_thread().ident, self.number)
        raise Hang


def stopped(number, folder, command, level, *options):
    (folder / "spec").mkdir()
    for name, text in Stalling(0).files().items():
        (folder / "spec" / name).write_text(text)
    (folder / "spec/two.yaml").write_text(SUITE.replace("LEVEL", str(level)))
    with Stalling(number).served() as url:
        words = [command, folder / "spec", "--endpoint", url, "--timeout", "100", *options]
        return main(list(map(str, words)))


@pytest.mark.parametrize(
    ("number", "level", "status", "checks"),
    [(signal.SIGINT, 0, 3, []), (signal.SIGTERM, 5, 1, ["expectation"])],
)
def test_a_stopped_run_reports_what_it_has_proved_and_not_the_call_in_flight(
    tmp_path, number, level, status, checks
):
    files = [word for form in ("json", "junit", "html") for word in (f"--{form}", tmp_path / form)]
    assert stopped(number, tmp_path, "run", level, "--strategy", "suite", *files) == status
    report = json.loads((tmp_path / "json").read_text())
    assert [each["check"] for each in report["findings"]] == checks
    assert report["doubts"][0]["message"] == "The run was interrupted."
    assert len(list(etree.parse(tmp_path / "junit").iter("failure"))) == len(checks)
    assert "The run was interrupted." in (tmp_path / "html").read_text()


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_another_command_ends_with_one_word_and_no_file(tmp_path, capsys, number, status):
    assert stopped(number, tmp_path, "record", 0, "--out", tmp_path / "out.yaml") == status
    assert capsys.readouterr().err == "Interrupted.\n"
    assert not (tmp_path / "out.yaml").exists()


def test_an_echo_of_the_signal_is_dropped_and_a_later_one_interrupts(monkeypatch):
    monkeypatch.setattr("portal.cli.stopping.monotonic", iter([0, 0.1, 5]).__next__)
    stop = Stop()
    with stop.listening(), stop.deferred() as is_interrupted:
        signal.raise_signal(signal.SIGTERM)
        signal.raise_signal(signal.SIGTERM)
        assert is_interrupted()
        with pytest.raises(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)


def test_a_signal_that_strikes_in_a_finaliser_is_not_lost():
    class Finalised:
        def __del__(self):
            signal.raise_signal(signal.SIGINT)

    def finalise_and_go_on():
        Finalised()
        wait_until(lambda: False)

    with Stop().listening(), pytest.raises(KeyboardInterrupt):
        finalise_and_go_on()
