from certification.contracts import agreeing, history, interfaces, monitors, scheduler
from portal.periodic import every


@every(scheduler.PASS_SECONDS)
def start_due_checks() -> None:
    scheduler.run_pass()


@every(15)
def tend() -> None:
    agreeing.end_lapsed()
    monitors.follow_certificates()


@every(10, at_once=1)
def watch_interfaces() -> None:
    for service_id in interfaces.claim_due():
        interfaces.look(service_id)


@every(900)
def roll_up() -> None:
    history.forget_old_checks()
    history.merge_old_hours()
