"""Celery, Channels and the cache: in memory when embedded, and else on Redis."""

from typing import Any

from portal.settings.environment import REDIS_URL, number

CHANNEL_LAYERS: dict[str, Any] = {"default": {"BACKEND": "portal.runtime.layer.ThreadSafeLayer"}}
CELERY_BROKER_URL = REDIS_URL or "memory://localhost"
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, float] = {"polling_interval": 0.02}
if REDIS_URL:
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "ack_emulation": False,  # leases recover work, and not a redelivery an hour later
        # Whatever `retry` says, a sender would else redial for 6 s, and wait on silence for ever.
        "max_retries": 0,
        "socket_connect_timeout": 2,
        "socket_timeout": 5,
    }
    CHANNEL_LAYERS["default"] = {
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        "CONFIG": {"hosts": [REDIS_URL]},
    }
    CACHES = {
        "default": {"BACKEND": "django.core.cache.backends.redis.RedisCache", "LOCATION": REDIS_URL}
    }
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False  # the sweep rings again
CELERY_WORKER_POOL = "threads"  # a task only waits for its sandbox
RUNS_AT_ONCE = int(number("AUDITION_RUNS_AT_ONCE", 4))
SCHEDULED_AT_ONCE = int(number("AUDITION_SCHEDULED_AT_ONCE", 2))
JOBS_AT_ONCE = int(number("AUDITION_JOBS_AT_ONCE", 2))
RUN_CALLS = int(number("AUDITION_RUN_CALLS", 0, least=0))  # a hard limit, unless 0
# Of the rest, hooks, mail and interfaces may each wait on strangers while the sweeps go on.
CELERY_WORKER_CONCURRENCY = RUNS_AT_ONCE + SCHEDULED_AT_ONCE + JOBS_AT_ONCE + 6
CELERY_TASK_QUEUES: dict[str, Any] = {
    name: {"exchange": name, "routing_key": name} for name in ("celery", "scheduled")
}
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"  # keeps no file
