from certification.alerts import outbox, raising
from portal.periodic import every


@every(5, at_once=2)
def deliver_hooks() -> None:
    outbox.deliver_due()


@every(30)
def end_mutes() -> None:
    raising.tell_withheld()


@every(3600)
def tidy() -> None:
    outbox.forget_old()
