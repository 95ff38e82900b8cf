import shutil
import subprocess
import sys

import pytest

from tests.certification.engine.processes.making import LOAN

IMPATIENT = """
import sys
from certification.engine.processes.running import overtime
from portal.cli.main import main

overtime.MAX_SECONDS = 0.2
sys.exit(main())
"""
NESTED = "count(ancestor-or-self::*//node()[" * 28 + "1" + "])" * 28
SHEET = f"""<stylesheet xmlns="http://www.w3.org/1999/XSL/Transform" version="1.0">
<template match="*"><value-of select="{NESTED}"/></template></stylesheet>"""
BPEL = "http://docs.oasis-open.org/wsbpel/2.0/process/executable"


@pytest.mark.parametrize(
    ("endless", "named"),
    [
        (f"$application.body[{NESTED}]", "The expression '$application.body[count("),
        ("b:doXslTransform('slow.xsl', $application.body)", "The style sheet 'slow.xsl'"),
    ],
    ids=["XPath", "XSLT"],
)
def test_what_takes_for_ever_ends_the_command_and_is_named(tmp_path, endless, named):
    process = shutil.copytree(LOAN, tmp_path / "loan") / "loan.bpel"
    process.with_name("slow.xsl").write_text(SHEET)
    slow = process.read_text().replace("<from>'high'", f"<from xmlns:b='{BPEL}'>{endless}")
    process.write_text(slow)
    command = [sys.executable, "-c", IMPATIENT, "process", "test", process.parent]
    ended = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (ended.returncode, "took more than 0.2 s" in ended.stderr) == (2, True), ended.stderr
    assert named in ended.stderr


HEAD_START = """
import os, time
from certification.engine.processes.running import overtime

overtime.MAX_SECONDS = 0.4
overtime.keep_watch(lambda why: (print(why, flush=True), os._exit(0)))
with overtime.watched("The expression"):
    until = time.process_time() + 0.2
    while time.process_time() < until:
        pass
    with overtime.watched("The style sheet"):
        while True:
            pass
"""


def test_an_expression_is_not_blamed_for_the_style_sheet_that_it_calls():
    said = subprocess.check_output([sys.executable, "-c", HEAD_START], text=True)
    assert said.startswith("The style sheet took more than 0.4 s")
