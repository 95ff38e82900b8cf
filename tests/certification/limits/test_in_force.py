from datetime import UTC, datetime, time
from functools import partial

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.utils import timezone

from certification.limits import hosts, setting
from certification.limits.hosts import host_of
from certification.limits.in_force import Caller, limits_on, quiet_hours
from certification.limits.models import Defaults, HostLimit, Plan, ServiceLimit, Usage
from certification.limits.permits import Limited, permit
from portal.accounts.models import AuditEntry
from portal.network.messages import Request
from portal.network.policy import LOOPBACK, origin_of
from tests.actors.members import an_operator
from tests.actors.providers import submitted
from tests.support.servers import serve

SHARED_ADDRESS = "93.184.216.34"  # only ever compared: nothing here connects to it


@pytest.fixture
def public(owner, monkeypatch):
    """Makes services whose names all lead to one public address."""

    def make(user, endpoint):
        service = submitted(user, "http://127.0.0.1:1")
        service.endpoint = endpoint
        service.save()
        return service

    monkeypatch.setattr(hosts, "resolve", lambda url: [(SHARED_ADDRESS, origin_of(url)[2])])
    return make


def binding(service, user):
    caller = Caller(host_of(service.endpoint), user.organisation.id, user.id, service)
    return {each.key: each for each in limits_on(caller) if each.counts}


def rate_at(service, user):
    return min((each.rate for each in binding(service, user).values() if each.rate), default=None)


def test_loopback_has_no_limit_until_one_is_set_and_its_ports_are_apart(owner):
    first, second = (submitted(owner, f"http://127.0.0.1:{port}") for port in (1, 2))
    alias = submitted(owner, "http://LOCALHOST:1/other")
    assert binding(first, owner) == {}
    setting.limit_service(owner, first, {"service_rate": 5})
    assert [rate_at(each, owner) for each in (first, alias, second)] == [5, 5, None]


def test_in_a_private_range_the_first_provider_has_the_say(owner, outsider):
    first, later = (submitted(each, "http://127.0.0.1:1") for each in (owner, outsider))
    setting.limit_service(owner, first, {"service_rate": 5})
    setting.limit_service(outsider, later, {"service_daily": 1})
    assert rate_at(later, outsider) == 5
    assert not any(each.daily for each in binding(first, owner).values())


def test_other_spellings_and_names_of_a_public_host_share_its_limits(public, owner, outsider):
    service = public(owner, "https://api.example.org")
    assert host_of("http://API.Example.org.:8080/x") == host_of(service.endpoint)
    stranger = public(outsider, "https://other.example")
    shared = binding(service, owner).keys() & binding(stranger, outsider).keys()
    assert (shared, rate_at(service, owner)) == ({f"host:{SHARED_ADDRESS}"}, 10)


def test_a_providers_limit_binds_its_aliases_but_no_stranger_at_the_address(
    public, owner, outsider
):
    service, alias = public(owner, "https://a.example"), public(owner, "https://b.example")
    strangers = [public(outsider, f"https://{name}") for name in ("c.example", "a.example:8443")]
    owner.organisation.proofs.create(origin="https://a.example", proved_at=timezone.now())
    setting.limit_service(owner, service, {"service_rate": 2})
    assert [rate_at(each, outsider) for each in strangers] == [10, 10]
    assert rate_at(alias, owner) == rate_at(public(outsider, "https://a.example/v2"), outsider) == 2


def test_a_provider_may_raise_the_fallback_but_not_the_operators_limit(public, owner):
    service, operator = public(owner, "https://a.example"), an_operator()
    setting.limit_service(owner, service, {"service_rate": 5000})
    assert rate_at(service, owner) == 100
    setting.set_limits(operator, Defaults.current(), {"host_rate": 30})
    assert rate_at(service, owner) == 30
    setting.set_limits(operator, HostLimit(), {"host": "A.example.", "host_rate": 400})
    assert rate_at(service, owner) == 400


def test_a_plan_is_laid_over_the_defaults_and_a_subscriber_has_its_share(owner, outsider):
    service, operator = submitted(owner, "http://127.0.0.1:1"), an_operator()
    setting.set_limits(operator, Defaults.current(), {"user_rate": 3, "user_daily": 50})
    plan = setting.set_limits(operator, Plan(), {"name": "Gold", "user_rate": 30})
    setting.enrol(operator, owner.organisation, plan)
    setting.limit_service(owner, service, {"subscriber_rate": 1})
    own = binding(service, owner)[f"user:{owner.id}"]
    assert (own.rate, own.daily, rate_at(service, outsider)) == (30, 50, 1)
    with pytest.raises(PermissionDenied):
        setting.enrol(owner, owner.organisation, None)


@pytest.mark.parametrize(
    ("values", "field"),
    [
        ({"service_rate": 0}, "service_rate"),
        ({"service_rate": float("nan")}, "service_rate"),
        ({"quiet_from": time(1)}, "quiet_until"),
        ({"time_zone": "../etc"}, "time_zone"),
    ],
)
def test_a_senseless_limit_is_refused_by_its_field(owner, values, field):
    with pytest.raises(ValidationError) as refusal:
        setting.limit_service(owner, submitted(owner, "http://127.0.0.1:1"), values)
    assert list(refusal.value.message_dict) == [field]


def test_quiet_hours_span_midnight_and_a_change_of_the_clocks():
    stated = ServiceLimit(quiet_from=time(22), quiet_until=time(6), time_zone="Europe/Rome")
    night = [
        datetime(2027, 3, day, hour, tzinfo=UTC).timestamp() for day, hour in ((27, 21), (28, 4))
    ]
    for now in (datetime(2027, 3, 27, 12, tzinfo=UTC), datetime(2027, 3, 28, 3, tzinfo=UTC)):
        assert list(quiet_hours(stated, now)) == night


def test_the_audit_log_gives_quiet_hours_with_their_zone(owner, examples):
    quiet = {"quiet_from": time(22), "quiet_until": time(5), "time_zone": "Europe/Rome"}
    setting.limit_service(owner, submitted(owner, examples.endpoint("postage")), quiet)
    told = AuditEntry.objects.get(action="limits.changed").text
    assert told.endswith("quiet until 05:00:00, time zone Europe/Rome.")


def test_a_call_outside_a_run_counts_and_is_refused_past_the_quota(owner):
    Defaults.objects.create(organisation_daily=2)
    with serve(lambda _: (200, "text/plain", "ok")) as url:
        for _ in range(2):
            with permit(url, owner.organisation) as permitted:
                assert permitted.fetch(Request("GET", url), LOOPBACK).status == 200
    with pytest.raises(Limited, match="quota of 2 calls a day"), permit(url, owner.organisation):
        pass
    assert Usage.objects.get().calls == 2


def test_under_a_rate_calls_cannot_queue_up_in_a_relay(owner):
    relayed = partial(permit, "http://127.0.0.1:1", owner.organisation, patience=0, relay="r")
    with relayed(), relayed():
        Defaults.objects.create(organisation_rate=1000)
    with relayed(), pytest.raises(Limited, match="1 call at a time"), relayed():
        pass


def test_one_callers_retry_after_keeps_others_from_the_host(owner, outsider):
    with serve(lambda _: (429, "text/plain", "", {"Retry-After": "60"})) as url:
        with permit(url, owner.organisation) as permitted:
            permitted.fetch(Request("GET", url), LOOPBACK)
        with pytest.raises(Limited) as refusal, permit(url, outsider.organisation):
            pass
    assert 50 < refusal.value.retry_after <= 60
