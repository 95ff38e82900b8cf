from celery import shared_task

from certification.certificates.standing import expire_due


@shared_task
def expire() -> None:
    expire_due()
