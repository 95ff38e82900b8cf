"""Many readers at once, and a database that is away."""

import asyncio
from contextlib import AsyncExitStack

import pytest
from asgiref.sync import async_to_sync, sync_to_async
from django.db import InternalError, OperationalError, connection

from certification.runs import leases
from certification.runs.recording import record_progress
from frontend.display.run_page import RunPage
from frontend.guards import lanes
from tests.actors.providers import submitted
from tests.frontend.websockets.test_sockets import cookie_of, member, opened  # noqa: F401


def test_sockets_on_one_run_share_its_reading(client, owner, member, monkeypatch):  # noqa: F811
    run, pages, changes = submitted(owner, "http://127.0.0.1:9/").runs.get(), set(), RunPage.changes
    monkeypatch.setattr(RunPage, "changes", lambda page, run: pages.add(page) or changes(page, run))
    run = leases.claim(run.id)

    async def messages():
        async with AsyncExitStack() as stack:
            asking = f"/ws/runs/{run.id}/", cookie_of(client)
            sockets = [await stack.enter_async_context(opened(*asking)) for _ in range(3)]
            first = [(await each.receive_output(30))["text"] for each in sockets]
            await sync_to_async(record_progress)(run, {"activity": "Walking"}, [])
            return first, [(await each.receive_output(30))["text"] for each in sockets]

    first, second = async_to_sync(messages)()
    assert len(pages) == 1
    assert all('"outcome"' in each for each in first)
    assert all("Walking" in each and '"outcome"' not in each for each in second)


def test_a_runs_socket_closes_when_it_is_no_longer_shared(client, owner, outsider, member):  # noqa: F811
    run = leases.claim(submitted(outsider, "http://127.0.0.1:9/").runs.get().id)
    run.readers.add(owner.organisation)

    async def after_withdrawal():
        async with opened(f"/ws/runs/{run.id}/", cookie_of(client)) as socket:
            await socket.receive_output(30)
            await sync_to_async(run.readers.clear)()
            await sync_to_async(record_progress)(run, {"activity": "Private"}, [])
            return await socket.receive_output(30)

    assert async_to_sync(after_withdrawal)()["type"] == "websocket.close"


def test_a_crowd_of_live_pages_waits_its_turn_and_a_reader_does_not():
    async def admitted():
        entered, answering = [], asyncio.Event()

        async def pages(scope, receive, send):
            await receive()
            entered.append(scope["path"])
            await answering.wait()
            await send({"type": "http.response.start"})

        async def whole_request():
            return {"type": "http.request"}

        def ask(path, *headers):
            return queued({"path": path, "headers": headers}, whole_request, asyncio.Queue().put)

        queued = lanes.in_lanes(pages)
        crowd = [ask("/live", (b"audition-live", b"1")) for _ in range(50)]
        answered = asyncio.gather(*crowd, ask("/reader"))
        await asyncio.sleep(0)
        at_once = list(entered)
        answering.set()
        await answered
        return at_once, len(entered)

    assert async_to_sync(admitted)() == (["/live"] * lanes.WIDTHS["live"] + ["/reader"], 51)


@pytest.mark.parametrize(
    ("path", "error"),
    [
        ("/directory/", OperationalError("the connection is closed")),
        ("/api/v1/services/", InternalError("could not extend file: File too large")),
    ],
)
def test_a_request_that_finds_the_database_away_is_told_to_come_back(client, owner, path, error):
    def refuse(*_):
        raise error

    client.force_login(owner)
    client.raise_request_exception = False
    with connection.execute_wrapper(refuse):
        answer = client.get(path)
    assert (answer.status_code, answer["Retry-After"]) == (503, "5")
    assert "is away, or out of room" in answer.text
