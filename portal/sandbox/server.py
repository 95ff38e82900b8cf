"""The warm process that forks a child for each job.

multiprocessing's fork server would do, but that it leaves its children running when their parent
is killed, hands them its secrets and its Ctrl-C, and cannot start under a daemonic worker.
"""

import gc
import os
import resource
import selectors
import signal
import socket
import sys
import traceback
from contextlib import suppress
from importlib import import_module
from itertools import starmap
from multiprocessing.connection import Connection
from typing import NoReturn

from portal.runtime.heap import work_in_bulk
from portal.sandbox import parent


def serve(control: socket.socket) -> None:
    """An order brings two pipes for the job, and a leash whose closing kills the child."""
    children: dict[int, int] = {}
    selector = selectors.PollSelector()
    selector.register(control, selectors.EVENT_READ)
    while True:
        for key, _ in selector.select():
            if key.fd in children:
                selector.unregister(key.fd)
                os.close(key.fd)
                _end(children.pop(key.fd))
                continue
            order, descriptors, _, _ = socket.recv_fds(control, 1, 3)
            if not order:
                for child in children.values():
                    _end(child)
                return
            pipe, aside, leash = descriptors
            if not (child := os.fork()):
                control.close()
                _work(pipe, aside)
            os.close(pipe)
            os.close(aside)
            children[leash] = child
            selector.register(leash, selectors.EVENT_READ)


def _end(child: int) -> None:
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)


def _work(descriptor: int, aside: int) -> NoReturn:
    pipe = Connection(descriptor)
    try:
        job, arguments, seconds, memory = pipe.recv()
        parent.connect(parent.Lines(pipe, Connection(aside), int(seconds) + 5))
        with suppress(ValueError):  # a stricter limit is in force, or the system has no such limit
            resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
        made = job(*arguments)
        # A resident's job gives a function, to be called with each question that comes.
        for item in starmap(made, iter(pipe.recv, None)) if callable(made) else made:
            pipe.send(("item", item))
        pipe.send(("done", None))
    except Exception as error:
        # Only the type and the frames: the message may quote a secret.
        pipe.send(("crash", (type(error).__name__, traceback.format_tb(error.__traceback__))))
    finally:
        os._exit(0)


if __name__ == "__main__":
    work_in_bulk()
    for module in sys.argv[1:]:
        import_module(module)
    gc.freeze()  # or a collection in a child would copy every page of these modules
    serve(socket.socket(fileno=sys.stdin.fileno()))
