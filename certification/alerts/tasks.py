from threading import Semaphore

from certification.alerts import outbox, raising
from portal.periodic import every

_slots = Semaphore(2)  # so that silent hooks leave a worker's other threads free


@every(5)
def deliver_hooks() -> None:
    if _slots.acquire(blocking=False):
        try:
            outbox.deliver_due()
        finally:
            _slots.release()


@every(30)
def end_mutes() -> None:
    raising.tell_withheld()


@every(3600)
def tidy() -> None:
    outbox.forget_old()
