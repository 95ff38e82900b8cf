import re
from collections import Counter
from pathlib import Path

import pytest
from django.test import Client

# These pairs of resources share their handlers, and so their words.
TWINS = ("/api/v1/versions/{id}/", "/api/v1/assertions/{id}/")


@pytest.fixture
def operations(db):
    paths = Client().get("/api/v1/schema/?format=json").json()["paths"]
    return {(method, path): each for path, item in paths.items() for method, each in item.items()}


def test_every_operation_has_a_summary_of_its_own_in_one_line(operations):
    summaries = {key: each.get("summary", "") for key, each in operations.items()}
    assert [key for key, text in summaries.items() if not text.endswith(".")] == []
    assert [text for text in summaries.values() if "\n" in text or len(text) > 100] == []
    own = Counter(text for (_, path), text in summaries.items() if not path.startswith(TWINS))
    assert [text for text, count in own.items() if count > 1] == []


def test_an_operation_says_who_may_call_it_and_how_it_refuses(operations):
    drafting = operations["post", "/api/v1/standards/{id}/versions/"]
    assert drafting["description"] == "A token needs the scope `standards`."
    assert set(drafting["responses"]) == {"201", "400", "401", "403", "404", "429"}
    assert "Only for the operator" in operations["get", "/api/v1/operator/mail/"]["description"]


def test_the_manual_names_every_resource_and_those_that_are_paged_by_cursor(operations):
    manual = (Path(__file__).parents[3] / "docs/reference/api.md").read_text()
    resources = {path.split("/")[3] for _, path in operations}
    assert {each for each in resources if f"`{each}/`" not in manual} == set()
    by_cursor = {
        path.removeprefix("/api/v1/")
        for (_, path), each in operations.items()
        if any(parameter["name"] == "cursor" for parameter in each.get("parameters", ()))
    }
    assert by_cursor == set(re.findall(r"`(.*?)`", re.search(r"The logs \((.*?)\)", manual)[1]))
