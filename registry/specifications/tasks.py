from datetime import timedelta

from celery import shared_task
from django.utils import timezone

from registry.specifications.models import KeptFile

KEPT_FOR = timedelta(days=1)


@shared_task
def discard_kept_files() -> None:
    KeptFile.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
