"""Brings the portal up and serves it. Imported once Django is set up."""

import socket
from contextlib import ExitStack

import uvicorn
from django.conf import settings
from django.db import connection

from certification.runs import leases
from portal.accounts.invitations import invite_operator
from portal.accounts.models import User
from portal.asgi import application
from portal.demo import opening, seeding
from portal.embedded import worker_and_beat
from portal.heap import settle_in
from portal.preparing import migrate
from portal.sandbox.jobs import warm_up


def serve(listener: socket.socket) -> None:
    warm_up()
    _prepare_data()
    settle_in()
    with ExitStack() as stack:
        if not settings.REDIS_URL:
            # This process holds the data folder, so no other can be conducting a run.
            leases.recover(everything=not settings.DATABASE_URL)
            stack.enter_context(worker_and_beat())
        print(_greeting(), flush=True)
        connection.close()
        config = uvicorn.Config(
            application,
            lifespan="off",
            log_config=None,
            access_log=False,
            # By default any client on this machine could claim another address.
            forwarded_allow_ips=[str(each) for each in settings.PROXIES],
            server_header=False,
            ws_max_size=4096,
            timeout_graceful_shutdown=5,
        )
        # asyncio sets this only on sockets of its own. Without it, a body waits 40 ms for an ACK.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        uvicorn.Server(config).run([listener])


def _prepare_data() -> None:
    migrate()
    if settings.DEMO_PORT:
        opening.open_demo()
    else:
        opening.close_demo()


def _greeting() -> str:
    lines = [f"Audition is at {settings.PORTAL_URL}/", f"Its data folder is {settings.DATA_DIR}"]
    if settings.DEMO_PORT:
        lines.append(f"Sign in as {seeding.EMAIL} with the password {seeding.PASSWORD}")
    if not User.objects.filter(is_operator=True, is_active=True).exists():
        lines.append(f"Make the operator's account, once and within a day, at {invite_operator()}")
    if settings.REDIS_URL:
        lines.append("Runs wait for `audition worker` and `audition beat`.")
    return "\n".join([*lines, "Stop it with Ctrl-C."])
