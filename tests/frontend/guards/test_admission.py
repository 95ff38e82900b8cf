"""What is decided about a request before its body is read, and whose turn it is at a sandbox."""

import asyncio
from contextlib import ExitStack

import pytest
from asgiref.sync import async_to_sync
from django.core.files.uploadedfile import SimpleUploadedFile
from limits import parse

from frontend.guards import admission
from portal.accounts import allowances
from portal.accounts.tokens import issue_token
from portal.sandbox import turns
from portal.sandbox.turns import Busy, Turns
from tests.actors.members import api_of
from tests.actors.providers import files, submitted

FORM = {"content-type": "multipart/form-data; boundary=x"}
MEGABYTE = bytes(1 << 20)


class Door:
    """`admit` before an application that reads a whole body, and answers once it is let go."""

    def __init__(self):
        self.chunks_read, self.inside, self.let_go = 0, 0, asyncio.Event()
        self.let_go.set()
        self._admitted = admission.admit(self._application)

    async def _application(self, scope, receive, send):
        while (message := await receive()).get("more_body"):
            pass
        if message["type"] == "http.request":
            self.inside += 1
            await self.let_go.wait()
            await send({"status": 200})

    async def post(self, headers=(), chunks=1, path="/api/v1/services/", address="192.0.2.1"):
        sent, left = [], iter(range(chunks - 1, -1, -1))

        async def receive():
            if not chunks:
                await asyncio.Event().wait()
            self.chunks_read += 1
            return {"type": "http.request", "body": MEGABYTE, "more_body": bool(next(left))}

        async def send(message):
            sent.append(message)

        lines = [(name.encode(), str(value).encode()) for name, value in dict(headers).items()]
        scope = {"method": "POST", "path": path, "headers": lines, "client": (address, 1)}
        await self._admitted(scope, receive, send)
        return sent[0]["status"]

    def status(self, *asking, **named):
        return async_to_sync(self.post)(*asking, **named)


@pytest.fixture
def door(settings):
    settings.INCOMING_LIMITS = {"upload": parse("2/minute")}
    allowances.counters_at.cache_clear()
    return Door()


@pytest.mark.parametrize("headers", [FORM, {"content-length": 2 << 20}], ids=["form", "large"])
def test_an_upload_past_the_limit_is_refused_before_any_of_it_is_read(door, headers):
    assert [door.status(headers) for _ in range(3)] == [200, 200, 429]
    assert door.chunks_read == 2
    assert door.status(headers, address="192.0.2.2") == door.status() == 200


def test_a_users_uploads_count_together_however_they_sign_in(
    transactional_db, door, client, owner, outsider
):
    client.force_login(owner)
    ways = [
        {"authorization": f"Bearer {issue_token(e, 'Tests')}"} for e in (outsider, owner, owner)
    ]
    ways.append({"cookie": f"audition_session={client.session.session_key}"})
    assert [door.status(FORM | each) for each in ways] == [200, 200, 200, 429]


@pytest.mark.parametrize(("path", "most"), [("/api/v1/services/", 72), ("/mocks/any", 8)])
def test_a_body_is_not_read_past_its_limit(door, path, most):
    assert door.status({"content-length": (most << 20) + 1}, path=path) == 413
    assert door.chunks_read == 0
    assert door.status(chunks=1000, path=path) == 413
    assert door.chunks_read == most + 1


def test_a_body_that_stops_coming_is_given_up(door, monkeypatch):
    monkeypatch.setattr(admission, "SILENT_SECONDS", 0.01)
    assert door.status(chunks=0) == 408


def test_one_clients_requests_wait_for_each_other_and_hold_up_nobody_else(door):
    async def crowd():
        door.let_go.clear()
        own = [asyncio.create_task(door.post()) for _ in range(admission.WRITES_AT_ONCE + 3)]
        other = asyncio.create_task(door.post(address="192.0.2.2"))
        while door.inside <= admission.WRITES_AT_ONCE:
            await asyncio.sleep(0.01)
        await asyncio.sleep(0.05)
        inside = door.inside
        door.let_go.set()
        return inside, set(await asyncio.gather(*own, other))

    assert async_to_sync(crowd)() == (admission.WRITES_AT_ONCE + 1, {200})


def test_second_turns_leave_room_for_those_who_have_none():
    shared = Turns(at_once=4, of_one=2, seconds=0)
    with ExitStack() as held:

        def gets(holder):
            try:
                return held.enter_context(shared.taken(holder)) is None
            except Busy:
                return False

        assert [each for each in "aaabbcde" if gets(each)] == list("aabc")
    with shared.taken("e"), shared.taken("e"):
        pass


def test_a_user_who_has_their_share_of_sandboxes_is_refused_while_another_is_served(
    client, signed_in, owner, outsider, monkeypatch
):
    monkeypatch.setattr(turns, "_sandboxes", shared := Turns(4, 1, 0))
    page = f"/services/{submitted(owner, 'http://127.0.0.1:9/').id}/"

    def upload(user):
        given = [SimpleUploadedFile(*each) for each in files()]
        return api_of(user).post(
            "/api/v1/services/", {"files": given, "endpoint": "http://127.0.0.1:9/"}
        )

    with shared.taken(f"user {owner.id}"):
        refused = upload(owner)
        assert (refused.status_code, refused["Retry-After"]) == (429, "15")
        assert "still working on your earlier requests" in refused.text
        assert client.get(page).status_code == 200
        assert upload(outsider).status_code == 201
    assert upload(owner).status_code == 201
