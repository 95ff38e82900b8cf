"""Whether a run may trust that its service reached its proxies."""

import pytest
from django.core.cache import cache

from certification.proxies import spells
from portal.outages import NotYet, Outage


class Servers:
    """Web servers on a clock that moves only when someone waits."""

    def __init__(self):
        self.now, self.beating = 1000.0, [spells.Attendance(), spells.Attendance()]

    def wait(self, seconds):
        for _ in range(max(round(seconds), 1)):
            self.now += 1
            for each in self.beating:
                each.prolong()


@pytest.fixture
def servers(settings, monkeypatch):
    settings.REDIS_URL, servers = "redis://", Servers()
    monkeypatch.setattr(spells, "time", lambda: servers.now)
    monkeypatch.setattr(spells, "sleep", servers.wait)
    servers.wait(3)
    yield servers
    cache.clear()


def kill_one(servers):
    servers.beating.pop()


def restart_one(servers):
    servers.beating[0] = spells.Attendance()


def fail_a_caller(servers):
    servers.beating[0].end()


def empty_redis(_servers):
    cache.clear()


@pytest.mark.parametrize("later", [0, 30])
@pytest.mark.parametrize("mishap", [kill_one, restart_one, fail_a_caller, empty_redis])
def test_a_mishap_spoils_the_run_that_it_falls_in_and_no_later_one(servers, mishap, later):
    witness = spells.Witness()
    servers.wait(5)
    mishap(servers)
    servers.now += 0.1
    if later:
        servers.wait(later)
    with pytest.raises(Outage):
        witness.confirm()
    servers.wait(3)
    spells.Witness().confirm()


def test_a_server_that_joins_spoils_nothing(servers):
    witness = spells.Witness()
    servers.beating.append(spells.Attendance())
    servers.wait(100)
    witness.confirm()


def test_a_run_does_not_begin_without_a_web_server(servers):
    servers.now += 5
    with pytest.raises(NotYet, match="web server"):
        spells.Witness()
