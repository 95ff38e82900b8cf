from certification.custody import erasing, retention
from portal.periodic import every


@every(3600)
def tidy() -> None:
    erasing.purge_all()
    retention.forget_old()
