"""Brings the portal up and serves it. Imported once Django is set up."""

import logging
import socket
import sys
from collections.abc import Callable
from contextlib import ExitStack
from types import FrameType

import uvicorn
from django.conf import settings
from django.db import connection
from django.urls import get_resolver

from certification.proxies import spells
from certification.runs import leases
from certification.runs.conduct import stopping
from certification.supervision.models import Role
from certification.supervision.presence import present
from portal.accounts.invitations import invite_operator
from portal.accounts.models import User
from portal.asgi import application
from portal.demo import opening, seeding
from portal.runtime.embedded import worker_and_beat
from portal.runtime.heap import settle_in
from portal.runtime.preparing import migrate
from portal.sandbox.jobs import warm_up

logger = logging.getLogger(__name__)


class Server(uvicorn.Server):
    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        stopping.set()  # at once, or an embedded run would go on with its proxies closed
        super().handle_exit(sig, frame)


def serve(listener: socket.socket) -> None:
    warm_up()
    _prepare_data()
    get_resolver().check()  # loads every view
    settle_in()
    # A socket's news waits this long for each busy page, at each of its many turns on the GIL.
    sys.setswitchinterval(0.001)
    with ExitStack() as stack:
        reporter = stack.enter_context(present(Role.WEB if settings.REDIS_URL else Role.EMBEDDED))
        if not settings.REDIS_URL:
            # This process holds the data folder, so no other can be conducting a run.
            leases.recover(everything=not settings.DATABASE_URL)
            stack.enter_context(worker_and_beat())
        _greet()
        connection.close()
        # asyncio sets this only on sockets of its own. Without it, a body waits 40 ms for an ACK.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        Server(_config(reporter.tick)).run([listener])


def _config(tick: Callable[[], None]) -> uvicorn.Config:
    async def notify() -> None:
        tick()
        await spells.beat()

    return uvicorn.Config(
        application,
        lifespan="off",
        log_config=None,
        access_log=False,
        # By default any client on this machine could claim another address.
        forwarded_allow_ips=[str(each) for each in settings.PROXIES],
        server_header=False,
        ws_max_size=4096,
        # Long enough to read an upload, unless someone waits at a terminal.
        timeout_graceful_shutdown=35 if settings.DATABASE_URL else 5,
        callback_notify=notify,
        timeout_notify=0,
    )


def _prepare_data() -> None:
    migrate()
    if settings.DEMO_PORT:
        opening.open_demo()
    else:
        opening.close_demo()


def _greet() -> None:
    has_operator = User.objects.filter(is_operator=True, is_active=True).exists()
    if settings.DATABASE_URL:
        logger.info("Audition is at %s", settings.PORTAL_URL)
        if not has_operator:  # many may read these logs, so they hold no link
            logger.warning("The portal has no operator. `audition operator` makes one.")
        return
    lines = [f"Audition is at {settings.PORTAL_URL}/", f"Its data folder is {settings.DATA_DIR}"]
    if settings.DEMO_PORT:
        lines.append(f"Sign in as {seeding.EMAIL} with the password {seeding.PASSWORD}")
    if not has_operator:
        lines.append(f"Make the operator's account, once and within a day, at {invite_operator()}")
    print(*lines, "Stop it with Ctrl-C.", sep="\n", flush=True)
