import os
import re
import runpy
from unittest.mock import patch

import pytest
from django.core.exceptions import ImproperlyConfigured

from tests.docs.pages import CHECKOUT

SOURCES = [*(CHECKOUT / "portal/settings").glob("*.py"), CHECKOUT / "portal/cli/operating/serve.py"]
NAME = r"AUDITION_[A-Z_]+|[A-Z]+_URL"
PAGE = (CHECKOUT / "docs/reference/settings.md").read_text()
DOCUMENTED = dict(re.findall(rf"^\| `({NAME})` \| (.*?) \|", PAGE, re.MULTILINE))
CODE = "".join(path.read_text() for path in SOURCES)
SET_BY_THE_DEMO = {"AUDITION_DEMO_PORT"}


def read(module, **variables):
    with patch.dict(os.environ, {"AUDITION_SECRET_KEY": "x"} | variables, clear=True):
        return runpy.run_path(CHECKOUT / f"portal/settings/{module}.py")


def test_the_page_names_the_variables_that_the_code_reads():
    assert set(re.findall(rf'"({NAME})"', CODE)) - SET_BY_THE_DEMO == set(DOCUMENTED)


def test_the_page_gives_the_default_of_each_number():
    numbers = dict(re.findall(r'number\("(\w+)", ([\d.]+)', CODE))
    shown = {name: text.strip("`") for name, text in DOCUMENTED.items() if text[1].isdigit()}
    assert shown.pop("AUDITION_LISTEN") == "127.0.0.1:8000"
    assert shown == {name: numbers[name] for name in numbers.keys() - SET_BY_THE_DEMO}


@pytest.mark.parametrize(
    ("module", "name", "value"),
    [
        ("environment", "AUDITION_CALL_SECONDS", "10s"),
        ("environment", "AUDITION_RUN_SECONDS", "nan"),
        ("environment", "AUDITION_URL", "audition.example.com"),
        ("environment", "AUDITION_URL", "https://"),
        ("environment", "AUDITION_URL", "https://example.com/audition"),
        ("environment", "DATABASE_URL", "mysql://me:hunter2@db/a"),
        ("environment", "REDIS_URL", "redis://:hunter2/x@queue"),
        ("jobs", "AUDITION_RUNS_AT_ONCE", "0"),
        ("logs", "AUDITION_LOG_LEVEL", "loud"),
    ],
)
def test_a_value_that_cannot_be_read_is_named_without_its_password(module, name, value):
    with pytest.raises(ImproperlyConfigured, match=name) as refusal:
        read(module, **{name: value})
    assert "hunter2" not in str(refusal.value)


def test_an_empty_variable_counts_as_not_set():
    assert read("environment", AUDITION_CALL_SECONDS="")["CALL_SECONDS"] == 10
