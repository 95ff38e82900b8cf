import shutil
import subprocess
import sys

from tests.certification.engine.processes.making import LOAN

IMPATIENT = """
import sys
from certification.engine.processes.running import overtime
from portal.cli.main import main

overtime.MAX_SECONDS = 0.2
sys.exit(main())
"""


def test_an_expression_that_takes_for_ever_ends_the_command_with_its_text(tmp_path):
    endless = (
        "$application.body[" + "count(ancestor-or-self::*//node()[" * 28 + "1" + "])" * 28 + "]"
    )
    process = shutil.copytree(LOAN, tmp_path / "loan") / "loan.bpel"
    process.write_text(process.read_text().replace("<from>'high'", f"<from>{endless}"))
    command = [sys.executable, "-c", IMPATIENT, "process", "test", process]
    ended = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (ended.returncode, "took more than 0.2 s" in ended.stderr) == (2, True), ended.stderr
    assert "$application.body[count(" in ended.stderr
