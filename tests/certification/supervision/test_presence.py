import os
from time import monotonic

import pytest

from certification.supervision import presence
from certification.supervision.models import Presence, Role
from portal.telemetry import pulse
from tests.support.processes import free_port


@pytest.fixture
def reporter(db, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    reporter = presence.Reporter(Role.WORKER)
    reporter._ticked_at = monotonic()  # as after a tick, but with no thread
    return reporter


def test_a_process_is_well_from_its_first_report_until_it_leaves(reporter, tmp_path):
    assert "No process is ready" in pulse.complaint(tmp_path)
    reporter.report()
    assert (pulse.complaint(tmp_path), Presence.objects.get().is_well) == ("", True)
    reporter.leave()
    assert "No process is ready" in pulse.complaint(tmp_path)
    assert not Presence.objects.exists()


def test_a_process_whose_main_loop_stands_still_falls_silent(reporter, tmp_path):
    reporter.report()
    os.utime(tmp_path / "pulse", (0, 0))
    reporter._ticked_at -= pulse.SILENT_SECONDS + 1
    reporter.report()
    assert "has been silent" in pulse.complaint(tmp_path, only_silence=True)


def test_without_redis_a_process_is_live_but_not_well(reporter, settings, tmp_path):
    settings.REDIS_URL = f"redis://127.0.0.1:{free_port()}"
    reporter._ticked_at -= pulse.SILENT_SECONDS + 1
    reporter.report()
    assert pulse.complaint(tmp_path) == Presence.objects.get().complaint == presence.NO_REDIS
    assert pulse.complaint(tmp_path, only_silence=True) == ""
