from certification.limits import usage
from portal.periodic import every


@every(6 * 3600)
def forget_old_usage() -> None:
    usage.forget_old()
