"""Open pages, which do on the wire what their scripts do in a browser."""

import asyncio
import re
from time import perf_counter

from websockets.asyncio.client import connect

REST_SECONDS = 0.2


class Page:
    def __init__(self, port, path, topic, cookie=""):
        self.port, self.path, self.topic, self.cookie = port, path, topic, cookie
        self.arrivals = []  # of each event in turn

    async def connect(self):
        host = f"127.0.0.1:{self.port}"
        self.socket = await connect(
            f"ws://{host}{self.path}",
            origin=f"http://{host}",
            additional_headers={"Cookie": self.cookie},
            open_timeout=60,
            ping_interval=None,
            proxy=None,
        )


class RunPage(Page):
    def __init__(self, port, run_id, cookie):
        super().__init__(port, f"/ws/runs/{run_id}/", run_id, cookie)

    async def connect(self):
        await super().connect()
        await self.socket.recv()  # the run as it stands

    async def listen(self):
        """A snapshot also brings the news of any that it replaces."""
        async for message in self.socket:
            if step := re.search(r"Step (\d+)", message):
                self.arrivals += [perf_counter()] * (int(step[1]) - len(self.arrivals))


class DirectoryPage(Page):
    def __init__(self, port, ticket):
        super().__init__(port, f"/ws/live/?ticket={ticket}", "directory")
        self.fetches, self._stale = 0, asyncio.Event()

    async def listen(self):
        await asyncio.gather(self._hear(), self._keep_fresh())

    async def _hear(self):
        async for _ in self.socket:
            self.arrivals.append(perf_counter())
            self._stale.set()

    async def _keep_fresh(self):
        while await self._stale.wait():
            self._stale.clear()
            reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
            headers = "Host: 127.0.0.1\r\nAudition-Live: 1\r\nConnection: close"
            writer.write(f"GET /directory/ HTTP/1.1\r\n{headers}\r\n\r\n".encode())
            try:
                answer = await reader.read()
            finally:
                writer.close()
            assert answer.startswith(b"HTTP/1.1 200"), answer[:200]
            self.fetches += 1
            await asyncio.sleep(REST_SECONDS)
