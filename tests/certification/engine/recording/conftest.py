import pytest

from certification.engine.recording import session


@pytest.fixture(autouse=True)
def no_pause_before_replays(monkeypatch):
    monkeypatch.setattr(session, "NEXT_SECOND", 0)
