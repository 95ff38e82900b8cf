import json
import logging
from uuid import uuid4

import pytest

from portal.accounts.tokens import issue_token
from portal.telemetry import logs
from tests.actors.providers import owner  # noqa: F401

LINK = "mKQI0bLMfZhsnFOlOxCXIVMErL-K6fEfhiiBqehSuQo"


@pytest.fixture
def logged(caplog):
    caplog.handler.setFormatter(logs.Json())
    caplog.set_level(logging.INFO, "frontend")
    return lambda: [json.loads(line) for line in caplog.text.splitlines()]


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("to redis://:pa@ss@queue:6379 failed", "to redis://queue:6379 failed"),
        ("POST 'https://hooks.example/T1/B2/x9'", "POST 'https://hooks.example/[hidden]'"),
        ("GET /soap?key=7&b=2 failed", "GET /soap?[hidden] failed"),
        (f"Error: /accounts/invitations/{LINK}/", "Error: /accounts/invitations/[hidden]/"),
        (f"Error: /mocks/audition-{'0f' * 16}/a", "Error: /mocks/[hidden]/a"),
        ("the key is only for tests", "the key is [hidden]"),
        ("denied: open sesame 42", "denied: [hidden]"),
    ],
)
def test_secrets_are_hidden(settings, text, told):
    settings.DATABASE_URL = "postgres://me:open%20sesame%2042@db/a"
    assert logs.without_secrets(text) == told


def test_ids_and_the_names_in_a_traceback_stay():
    text = f"Run {uuid4()} failed in finish_overdue_recordings_of_all_services. Why? No idea."
    assert logs.without_secrets(text) == text


def test_a_line_has_its_run_and_a_traceback_without_secrets(logged, owner):  # noqa: F811
    token, run_id = issue_token(owner, "Tests", None), uuid4()
    with logs.about(run_id=run_id):
        try:
            raise ValueError(token)
        except ValueError:
            logging.getLogger("portal").exception("It\nbroke.", extra={"request": token})
    logging.getLogger("portal").error("Later.")
    line, later = logged()
    assert (line["run_id"], line["level"], line["message"]) == (str(run_id), "error", "It\nbroke.")
    assert line["traceback"].endswith("ValueError: [hidden]")
    assert token not in str(line)
    assert set(later) == {"time", "level", "logger", "message"}


def test_a_plain_line_has_its_run_and_no_secret():
    with logs.about(run_id=7):
        line = logs.Plain().format(logging.makeLogRecord({"msg": f"Lost {LINK}."}))
    assert line.endswith("Lost [hidden]. run_id=7")


def test_a_request_is_told_by_its_route_and_ids(db, logged, client):
    run_id = uuid4()
    for path in ("/accounts/invitations/canary/?q=canary", "/canary", f"/api/v1/runs/{run_id}/"):
        client.get(path)
    lines = logged()
    assert [each["route"] for each in lines] == ["invitation", "other", "api:run-detail"]
    assert lines[-1]["run_id"] == str(run_id)
    assert "canary" not in str(lines)
