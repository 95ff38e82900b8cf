"""Every stored portal must open in this version, and in every later one."""

import pytest

from tests.stored.facts import FOLDER, KEY
from tests.stored.inside import inside

STORED = sorted(FOLDER.glob("*.backup"))


def test_there_is_a_stored_portal():
    assert STORED


@pytest.mark.parametrize("path", STORED, ids=lambda each: each.stem)
def test_a_stored_portal_passes_through_the_migrations_whole(tmp_path, path):
    with inside(tmp_path, AUDITION_SECRET_KEY=KEY) as call:
        call("keeping.reopen", path)
        call("content.check")
