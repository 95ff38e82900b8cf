from certification.certificates.standing import expire_due
from portal.periodic import every


@every(60)
def expire() -> None:
    expire_due()
