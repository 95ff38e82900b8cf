import json
import re
import signal
import socket
import subprocess
import sys
from pathlib import Path

from portal.cli.main import main
from portal.demo.examples.catalogue import EXAMPLES
from tests.support.processes import running

POSTAGE = str(EXAMPLES["library"].specification.parent / "postage")
AUDITION = Path(sys.executable).with_name("audition")


def test_the_mock_prints_its_address_passes_an_audition_and_stops_quietly():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with running([AUDITION, "mock", POSTAGE], **pipes) as mock:
        address = re.search(r"http://127\.0\.0\.1:\d+", mock.stdout.readline())[0]
        assert main(["run", POSTAGE, "--endpoint", address, "--max-calls", "200"]) == 0
        mock.send_signal(signal.SIGINT)
        assert (mock.wait(), mock.stderr.read()) == (0, "")


def test_a_port_in_use_is_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert main(["mock", POSTAGE, "--port", str(port)]) == 2
    assert f"Port {port}: Address already in use" in capsys.readouterr().err


def test_strength_tells_survivors_and_the_share_in_words_and_as_json(capsys):
    assert main(["strength", POSTAGE, "--json"]) == 0
    score = json.loads(capsys.readouterr().out)["scores"]["suites"]
    assert main(["strength", POSTAGE]) == 0
    told = capsys.readouterr().out
    assert re.search(r"postage.wsdl:\d+: arrival gives result.arrives one step too high", told)
    assert f"The suites catch {score['caught']} of {score['of']} mutants" in told
