from ipaddress import ip_network

import pytest
from django.core.checks import run_checks

from portal.cli.main import main
from portal.runtime.safety import dangers
from tests.support.portals import SECRET_KEY


def ranges(*texts):
    return tuple(map(ip_network, texts))


@pytest.fixture
def production(settings):
    settings.DATABASE_URL, settings.REDIS_URL = "postgres://10.9.0.2/a", "redis://10.8.0.2"
    settings.GIVEN_URL = settings.PORTAL_URL = "https://audition.example.com"
    settings.GIVEN_SECRET_KEY, settings.PROXIES = SECRET_KEY, ranges("10.0.0.1")
    settings.INCOMING_LIMITS, settings.ALLOWED_NETWORKS = {"read": 1}, ranges("10.1.0.0/16")
    return settings


def test_safe_settings_and_an_embedded_portal_are_not_refused(request):
    assert list(dangers()) == []
    request.getfixturevalue("production")
    assert list(dangers()) == []


@pytest.mark.parametrize(
    ("name", "value", "told"),
    [
        ("GIVEN_SECRET_KEY", "", "AUDITION_SECRET_KEY is not set"),
        ("GIVEN_SECRET_KEY", SECRET_KEY[:49], "AUDITION_SECRET_KEY could be guessed"),
        ("GIVEN_SECRET_KEY", "changeme" * 8, "AUDITION_SECRET_KEY could be guessed"),
        ("METRICS_TOKEN", "metrics", "AUDITION_METRICS_TOKEN could be guessed"),
        ("GIVEN_URL", "", "AUDITION_URL is not set"),
        ("PORTAL_URL", "http://audition.example.com", "AUDITION_URL is not https"),
        ("PROXIES", (), "AUDITION_PROXIES is not set"),
        ("PROXIES", ranges("::/0"), "a visitor could claim any address"),
        ("INCOMING_LIMITS", {}, "AUDITION_INCOMING_LIMITS is off"),
        ("ALLOWED_NETWORKS", ranges("0.0.0.0/0"), "opens 0.0.0.0/0 to anyone"),
        ("ALLOWED_NETWORKS", ranges("fe80::/10"), "opens fe80::/10 to anyone"),
        ("ALLOWED_NETWORKS", ranges("127.0.0.0/8"), "opens 127.0.0.0/8 to anyone"),
        ("ALLOWED_NETWORKS", ranges("10.8.0.0/16"), "the portal's own Redis is there"),
        ("DATABASE_URL", "", "REDIS_URL is set without DATABASE_URL"),
    ],
)
def test_each_unsafe_setting_is_named_alone(production, name, value, told):
    setattr(production, name, value)
    [danger] = dangers()
    assert told in danger


def test_a_trial_on_loopback_needs_no_tls_and_may_test_loopback(production):
    production.PORTAL_URL, production.PROXIES = "http://localhost:8000", ()
    production.ALLOWED_NETWORKS = ranges("127.0.0.0/8")
    assert list(dangers()) == []


def test_the_check_for_deployment_names_them_too(production, monkeypatch):
    monkeypatch.setenv("SSLKEYLOGFILE", "keys")
    found = run_checks(tags=["security"], include_deployment_checks=True)
    assert ["SSLKEYLOGFILE" in each.msg for each in found if each.id == "audition.E001"] == [True]


@pytest.mark.parametrize("role", ["worker", "beat"])
def test_a_worker_or_beat_says_that_it_needs_redis(role, monkeypatch, capsys):
    monkeypatch.delenv("REDIS_URL", raising=False)
    assert main([role]) == 2
    assert "needs DATABASE_URL and REDIS_URL" in capsys.readouterr().err
