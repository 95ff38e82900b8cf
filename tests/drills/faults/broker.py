"""Listens to the messages that a portal puts on its own Redis."""

import json
from contextlib import contextmanager
from threading import Thread
from uuid import uuid4

from redis import Redis

END = "end of the drill's listening"


@contextmanager
def overheard(url, doubling=False):
    """Gives a growing list of tasks' headers. With `doubling`, each task is queued once more."""
    heard = []

    def listen(monitor):
        for event in monitor.listen():
            verb, _, arguments = event["command"].partition(" ")
            queue, _, text = arguments.partition(" ")
            if arguments == END:
                return
            if verb == "LPUSH" and "is_copy" not in (message := json.loads(text)):
                if doubling:
                    message["properties"]["delivery_tag"] = str(uuid4())
                    redis.lpush(queue, json.dumps(message | {"is_copy": True}))
                heard.append(message["headers"])

    with Redis.from_url(url, socket_timeout=None) as redis, redis.monitor() as monitor:
        listener = Thread(target=listen, args=(monitor,), daemon=True)
        listener.start()
        yield heard
        redis.echo(END)
        listener.join()
