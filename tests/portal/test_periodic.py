from portal.celery import app
from portal.periodic import every


def test_a_turn_beyond_those_allowed_at_once_is_dropped(monkeypatch):
    monkeypatch.setitem(app.conf, "beat_schedule", {})
    turns = []

    @every(5, at_once=2)
    def overlapping():
        turns.append(1)
        overlapping()

    overlapping()
    overlapping()
    assert len(turns) == 4
    assert list(app.conf.beat_schedule) == [overlapping.name]
