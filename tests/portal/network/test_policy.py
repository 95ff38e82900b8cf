"""Addresses are only judged here. Nothing connects to them, and no name leaves the machine."""

from ipaddress import ip_network

import pytest

from portal.network.policy import (
    ANYWHERE,
    LOOPBACK,
    PUBLIC,
    AddressPolicy,
    check_url,
    is_loopback,
    resolve,
)

NOT_PUBLIC = {
    "unspecified": ["0.0.0.0", "0.1.2.3", "::"],
    "loopback": ["127.0.0.1", "127.255.255.254", "::1"],
    "private": ["10.0.0.1", "172.16.0.1", "172.31.255.255", "192.168.1.1", "fd00::1", "fec0::1"],
    "shared": ["100.64.0.1", "100.127.255.255"],
    "link-local": ["169.254.0.1", "fe80::1", "fe80::1%eth0"],
    "set aside": ["192.0.0.8", "192.0.0.192", "198.18.0.1", "240.0.0.1", "255.255.255.255"],
    "for documentation": ["192.0.2.1", "198.51.100.1", "203.0.113.1", "2001:db8::1"],
    "multicast": ["224.0.0.1", "239.1.1.1", "ff0e::1"],
    "IPv4 inside IPv6": ["::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::10.0.0.1", "2002:a00:1::"],
    "tunnelled": ["2001::1", "64:ff9b:1::1"],
}


@pytest.mark.parametrize("hosts", NOT_PUBLIC.values(), ids=NOT_PUBLIC)
def test_by_default_an_address_that_is_not_globally_routable_is_refused(hosts):
    assert [host for host in hosts if PUBLIC.admits(host, 80)] == []
    assert all(ANYWHERE.admits(host, 80) for host in hosts)


@pytest.mark.parametrize(
    "host", ["172.32.0.1", "100.128.0.1", "2a00::1", "::ffff:172.32.0.1", "64:ff9b::172.32.0.1"]
)
def test_a_globally_routable_address_is_admitted_unless_the_policy_is_local(host):
    assert PUBLIC.admits(host, 443)
    assert not PUBLIC.names(host, 443)
    assert not LOOPBACK.admits(host, 443)


def test_an_allowed_range_admits_its_own_addresses_and_no_neighbour():
    policy = AddressPolicy(networks=(ip_network("10.1.0.0/16"),))
    assert policy.admits("10.1.255.255", 80)
    assert policy.names("::ffff:10.1.0.1", 80)
    assert not policy.admits("10.2.0.0", 80)


def test_an_allowed_socket_admits_no_other_port_or_host():
    policy = AddressPolicy(public=False, sockets=(("127.0.0.1", 8100),))
    assert policy.admits("127.0.0.1", 8100)
    assert not policy.admits("127.0.0.1", 8101)
    assert not policy.admits("127.0.0.2", 8100)


@pytest.mark.parametrize(
    "url", ["http://a.example", "HTTPS://a.example:8443/b?c=@", "http://[::1]/"]
)
def test_a_plain_http_address_passes(url):
    assert check_url(url) is None


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("a.example/soap", "starts with http://"),
        ("ftp://a.example/", "starts with http://"),
        ("http:///soap", "starts with http://"),
        ("http://a.example:99999/", "out of range"),
        ("http://[::1/", "Invalid IPv6"),
        ("http://ada:secret@a.example/", "user name"),
        ("http://a.example/a b", "a space"),
        ("http://a.example\\.b.example/", "a backslash"),
        ("http://a.example/\r\nHost:b", "a control character"),
    ],
)
def test_any_other_address_is_refused_with_the_cause(url, cause):
    with pytest.raises(ValueError, match=cause) as refusal:
        check_url(url)
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize(
    ("url", "port"),
    [("http://127.0.0.1/", 80), ("https://127.0.0.1/", 443), ("http://127.0.0.1:81/", 81)],
)
def test_an_address_resolves_with_its_port(url, port):
    assert resolve(url) == [("127.0.0.1", port)]


def test_loopback_is_known_by_name_and_by_number():
    assert is_loopback("http://localhost:8000/")
    assert is_loopback("http://127.0.0.2/")
    assert not is_loopback("http://192.0.2.1/")
