import re

import pytest
from asgiref.sync import async_to_sync
from asgiref.testing import ApplicationCommunicator
from django.test import Client
from limits import parse

from portal.accounts import allowances
from portal.accounts.allowances import Allowance, client_at, wait_for
from portal.accounts.models import Mail
from portal.accounts.sealing import unseal
from portal.asgi import application
from tests.actors.members import api_of
from tests.frontend.accounts.test_signing_in import (
    EMAIL,
    LINK,
    PASSWORD,
    sign_up,
    signing_in,
    turn_on_two_factor,
)
from tests.frontend.browsing import words
from tests.support.processes import free_port

pytestmark = pytest.mark.django_db
STRANGER = {"organisation": "Other", "email": "eve@example.org", "password1": PASSWORD}


@pytest.fixture
def allow_two(settings):
    def allow(limit):
        settings.INCOMING_LIMITS = {limit: parse("2/minute")}

    allowances.counters_at.cache_clear()
    return allow


@pytest.mark.parametrize(
    ("limit", "method", "path"),
    [
        ("read", "get", "/directory/"),
        ("read", "get", "/api/v1/services/"),
        ("read", "post", "/uddi/inquiry"),
        ("write", "post", "/uddi/publication"),
        ("write", "delete", "/api/v1/services/"),
        ("sign_in", "post", "/accounts/login/"),
        ("sign_up", "post", "/accounts/signup/"),
        ("reset", "post", "/accounts/password/reset/"),
        ("mailbox", "post", "/accounts/password/reset/"),
        ("invite", "post", "/api/v1/invitations/"),
    ],
)
def test_a_request_past_its_limit_is_told_when_to_come_back(client, allow_two, limit, method, path):
    allow_two(limit)
    *admitted, refused = (getattr(client, method)(path) for _ in range(3))
    assert [each.status_code == 429 for each in (*admitted, refused)] == [False, False, True]
    assert 0 < int(refused["Retry-After"]) <= 60


def test_a_browser_gets_a_page_and_the_health_check_is_never_limited(client, allow_two):
    allow_two("read")
    *_, refused = (client.get("/", headers={"Accept": "text/html"}) for _ in range(3))
    assert f"Wait {refused['Retry-After']} second" in words(refused)
    assert client.get("/healthz").status_code != 429


def test_a_user_has_one_allowance_and_made_up_tokens_get_none(client, allow_two, owner, outsider):
    allow_two("read")
    made_up = [Client(HTTP_AUTHORIZATION=f"Bearer {each}") for each in "abc"]
    callers = [*made_up, api_of(owner), api_of(owner), api_of(owner), api_of(outsider)]
    statuses = [each.get("/api/v1/services/").status_code for each in callers]
    assert statuses == [401, 401, 429, 200, 200, 429, 200]


def test_wrong_passwords_count_against_the_account_from_any_address(client, allow_two):
    sign_up(client)
    allow_two("guess_anywhere")
    assert {signing_in(Client()).status_code for _ in range(3)} == {200}
    tries = [("a", EMAIL), ("b", f" {EMAIL.upper()}"), (PASSWORD, EMAIL)]
    statuses = [
        signing_in(Client(REMOTE_ADDR=f"192.0.2.{number}"), *each).status_code
        for number, each in enumerate(tries)
    ]
    assert statuses == [200, 200, 429]


def test_a_stranger_cannot_lock_the_owner_out_of_a_browser_that_has_signed_in(client, allow_two):
    sign_up(client)
    client.post("/accounts/logout/")
    stranger = Client()
    stranger.post("/accounts/signup/", STRANGER)
    stranger.post("/accounts/logout/")
    allow_two("guess")
    assert [signing_in(stranger, "wrong").status_code for _ in range(2)] == [200, 200]
    assert signing_in(Client()).status_code == 429
    assert signing_in(client).status_code == 200
    client.post("/accounts/logout/")
    assert [signing_in(client, "wrong").status_code for _ in range(3)] == [200, 200, 429]


def test_a_stranger_cannot_lock_the_owner_out_of_a_new_browser_elsewhere(client, settings):
    sign_up(client)
    allowances.counters_at.cache_clear()
    settings.INCOMING_LIMITS = {"guess": parse("2/minute"), "guess_anywhere": parse("3/minute")}
    stranger = Client(REMOTE_ADDR="192.0.2.1")
    assert [signing_in(stranger, "wrong").status_code for _ in range(5)][1:] == [200, 429, 429, 429]
    assert signing_in(Client(REMOTE_ADDR="192.0.2.2")).status_code == 200


def test_a_password_reset_lets_the_owner_past_a_strangers_guesses(client, allow_two):
    sign_up(Client())
    allow_two("guess")
    assert [signing_in(Client(), "wrong").status_code for _ in range(3)][-1] == 429
    client.post("/accounts/password/reset/", {"email": EMAIL})
    link = re.search(LINK, unseal(Mail.objects.latest("created_at").sealed_text))[1]
    client.post(client.get(link).url, dict.fromkeys(["password1", "password2"], "a new phrase"))
    assert signing_in(client, "a new phrase").status_code == 200


def test_the_right_password_buys_no_more_guesses_at_the_code(client, allow_two):
    sign_up(client)
    turn_on_two_factor(client)
    allow_two("guess")
    statuses = []
    for number in range(3):
        signing_in(other := Client(REMOTE_ADDR=f"192.0.2.{number}"))
        statuses.append(other.post("/accounts/two-factor/code/", {"code": "wrong"}).status_code)
    assert statuses == [200, 200, 429]


def test_a_socket_past_its_limit_is_refused_with_429(allow_two):
    async def first_answer():
        scope = {"type": "websocket", "path": "/", "headers": [], "client": ("192.0.2.1", 1)}
        socket = ApplicationCommunicator(application, scope)
        await socket.send_input({"type": "websocket.connect"})
        return await socket.receive_output(30)

    allow_two("socket")
    *admitted, refused = (async_to_sync(first_answer)() for _ in range(3))
    assert [each.get("status") for each in (*admitted, refused)] == [None, None, 429]
    assert int(dict(refused["headers"])[b"retry-after"]) > 0


def test_web_servers_share_their_counts_through_redis(settings, allow_two, redis_url):
    allow_two("read")
    settings.REDIS_URL, waits = redis_url, []
    for _ in range(3):
        allowances.counters_at.cache_clear()
        waits.append(wait_for(Allowance("read", "ada")) > 0)
    assert waits == [False, False, True]


def test_the_limits_hold_while_redis_is_away(settings, allow_two):
    allow_two("read")
    settings.REDIS_URL = f"redis://127.0.0.1:{free_port()}"
    assert [wait_for(Allowance("read", "ada")) > 0 for _ in range(3)] == [False, False, True]


def test_an_ipv6_client_is_its_whole_network():
    assert client_at("2001:db8::1") == client_at("2001:db8::2") != client_at("2001:db8:0:1::1")
    assert client_at("::ffff:192.0.2.1") == client_at("192.0.2.1")
