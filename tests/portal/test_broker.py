"""What the portal relies on in Celery and redis-py."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from celery.beat import Scheduler
from kombu import Connection, Exchange, Queue
from redis import Redis

from certification.mocks.mailboxes import SharedMailboxes
from frontend.endpoints.proxying import CALLS_AT_ONCE
from portal.celery import app
from portal.periodic import FIRST_TURN
from tests.support.processes import wait_until
from tests.support.programs import private_redis


def test_a_new_beat_soon_gives_every_task_a_turn(db):
    app.loader.import_default_modules()
    entries = [e for e in Scheduler(app).schedule.values() if not e.name.startswith("celery.")]
    assert max(each.schedule.seconds for each in entries) >= 3600
    waits = [each.schedule.remaining_estimate(each.last_run_at) for each in entries]
    assert max(waits).total_seconds() <= FIRST_TURN


def test_a_connection_with_a_message_in_hand_closes_once_redis_is_gone(tmp_path):
    with private_redis(tmp_path) as url:
        connection = Connection(url)
        queue = connection.SimpleQueue("celery")
        queue.put("ring")
        assert queue.get(timeout=30).payload == "ring"
        news = connection.SimpleQueue(Queue("news", Exchange("news", "fanout"), auto_delete=True))
        with suppress(news.Empty):
            news.get(timeout=0.05)
    with suppress(*connection.connection_errors):  # as a worker does
        connection.collect()
    connection.close()
    assert not connection.connected


def test_every_caller_of_a_proxy_can_wait_for_its_reply(redis_url):
    boxes, redis = SharedMailboxes(redis_url), Redis.from_url(redis_url)

    def take(_):
        return next(filter(None, iter(lambda: boxes.take("replies", 1), 0)))

    with ThreadPoolExecutor(CALLS_AT_ONCE) as pool:
        replies = pool.map(take, range(CALLS_AT_ONCE))
        try:
            wait_until(lambda: redis.info()["connected_clients"] > CALLS_AT_ONCE)
        finally:
            for _ in range(CALLS_AT_ONCE):
                boxes.put("replies", "ok")
        assert set(replies) == {"ok"}
