"""Who may open a socket, and what closes it."""

import re
from contextlib import asynccontextmanager
from time import time

import pytest
from asgiref.sync import async_to_sync, sync_to_async
from asgiref.testing import ApplicationCommunicator

from frontend.websockets import listeners, tickets
from portal.accounts import organisations
from portal.accounts.models import Role, User
from portal.asgi import application
from portal.live import announce
from tests.actors.members import colleague
from tests.actors.providers import submitted


@pytest.fixture
def member(client, owner, monkeypatch):
    """Signed in, at an organisation with a run that is waiting."""
    monkeypatch.setattr("portal.live.transaction.on_commit", lambda act, **_: act())
    monkeypatch.setattr("celery.Celery.send_task", lambda *_, **__: None)
    client.force_login(user := colleague(owner))
    return user


@pytest.fixture(params=["page", "run"])
def address(request, client, owner, member):
    service = submitted(owner, "http://127.0.0.1:9/")
    if request.param == "run":
        return f"/ws/runs/{service.runs.get().id}/"
    return live_address(client, service.get_absolute_url())


def live_address(client, page):
    ticket = re.search(r'data-live="([^" ]+)', client.get(page).text)[1]
    return f"/ws/live/?ticket={ticket}"


def cookie_of(client):
    return "; ".join(f"{name}={each.value}" for name, each in client.cookies.items())


@asynccontextmanager
async def opened(address, cookie, origin="http://testserver", host="testserver"):
    path, _, query = address.partition("?")
    headers = [(b"host", host.encode()), (b"origin", origin.encode()), (b"cookie", cookie.encode())]
    scope = {"type": "websocket", "path": path, "query_string": query.encode(), "headers": headers}
    socket = ApplicationCommunicator(application, scope)
    await socket.send_input({"type": "websocket.connect"})
    socket.is_open = (await socket.receive_output(30))["type"] == "websocket.accept"
    yield socket
    await socket.send_input({"type": "websocket.disconnect", "code": 1000})
    await socket.wait(30)


@async_to_sync
async def opens(*asking):
    async with opened(*asking) as socket:
        return socket.is_open


@async_to_sync
async def closing_code(address, cookie, act):
    async with opened(address, cookie) as socket:
        assert socket.is_open
        await sync_to_async(act)()
        while (message := await socket.receive_output(30))["type"] != "websocket.close":
            pass
        return message.get("code")


def sign_out(client, admin, member):
    client.post("/accounts/logout/")


def remove(client, admin, member):
    organisations.remove(admin, member.membership)


def deactivate(client, admin, member):
    member.is_active = False
    member.save()


def change_password(client, admin, member):
    member.set_password("chosen in another browser")
    member.save()


@pytest.mark.parametrize("act", [sign_out, remove, deactivate, change_password])
def test_a_socket_closes_with_its_rights_and_does_not_open_again(
    client, owner, member, address, act
):
    cookie = cookie_of(client)
    closing_code(address, cookie, lambda: act(client, owner, member))
    assert not opens(address, cookie)


def test_a_ticket_ends_with_the_role_that_it_was_given_for(client, owner, member):
    address, cookie = live_address(client, "/services/"), cookie_of(client)

    def demote():
        organisations.change_role(owner, member.membership, Role.VIEWER)

    assert closing_code(address, cookie, demote) == listeners.WITHDRAWN
    assert not opens(address, cookie)
    assert opens(live_address(client, "/services/"), cookie)


def test_a_change_that_nobody_announces_closes_the_socket_too(client, member, monkeypatch):
    monkeypatch.setattr(listeners, "RECHECK_SECONDS", 0.01)
    address, account = live_address(client, "/services/"), User.objects.filter(id=member.id)
    code = closing_code(address, cookie_of(client), lambda: account.update(is_active=False))
    assert code == listeners.WITHDRAWN


def test_a_ticket_that_no_page_renews_runs_out(client, member, monkeypatch):
    address, cookie = live_address(client, "/services/"), cookie_of(client)
    later = time() + 2 * tickets.PERIOD_SECONDS

    def wait():
        for module in (tickets, listeners):
            monkeypatch.setattr(module, "time", lambda: later)
        member.save()

    assert closing_code(address, cookie, wait) == listeners.WITHDRAWN
    assert not opens(address, cookie)
    assert opens(live_address(client, "/services/"), cookie)


def test_a_harmless_change_to_the_account_leaves_the_socket_listening(client, member):
    address, topic = live_address(client, "/services/"), member.organisation.id

    async def heard():
        async with opened(address, cookie_of(client)) as socket:
            await sync_to_async(member.save)()
            assert await socket.receive_nothing(0.1)
            await sync_to_async(announce)(topic)
            return await socket.receive_output(30)

    assert async_to_sync(heard)()["text"] == str(topic)


def test_a_socket_opens_only_from_the_portals_own_pages(client, address, outsider, settings):
    cookie = cookie_of(client)
    foreign = ["", "null", "http://other.example", "http://testserver:81", "http://testserver.x"]
    assert [each for each in foreign if opens(address, cookie, each)] == []
    assert not opens(address, cookie, "http://other.example", "other.example")
    settings.SESSION_COOKIE_SECURE = True
    assert not opens(address, cookie, "http://testserver")
    assert opens(address, cookie, "https://testserver")
    client.force_login(outsider)
    assert not opens(address, cookie_of(client), "https://testserver")
