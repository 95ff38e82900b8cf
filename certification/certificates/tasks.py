from certification.certificates.terms import expire_due, remind_due
from portal.periodic import every


@every(15)
def expire() -> None:
    expire_due()


@every(600)
def remind() -> None:
    remind_due()
