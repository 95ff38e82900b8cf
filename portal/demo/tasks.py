from threading import Lock

from django.conf import settings

from portal.demo import hosting
from portal.demo.scenes import drift
from portal.periodic import every

_telling = Lock()


def tell_story() -> None:
    if hosting.running and _telling.acquire(blocking=False):
        try:
            drift.advance(hosting.running[0])
        finally:
            _telling.release()


if settings.DEMO_PORT:
    every(3)(tell_story)
