from threading import Semaphore

from certification.contracts import agreeing, history, interfaces, monitors, scheduler
from portal.periodic import every

_looking = Semaphore(1)  # so that silent services leave a worker's other threads free


@every(scheduler.PASS_SECONDS)
def start_due_checks() -> None:
    scheduler.run_pass()


@every(15)
def tend() -> None:
    agreeing.end_lapsed()
    monitors.follow_certificates()


@every(10)
def watch_interfaces() -> None:
    if _looking.acquire(blocking=False):
        try:
            for service_id in interfaces.claim_due():
                interfaces.look(service_id)
        finally:
            _looking.release()


@every(900)
def roll_up() -> None:
    history.forget_old_checks()
    history.merge_old_hours()
