from datetime import timedelta

from django.utils import timezone

from portal.periodic import every
from registry.specifications.models import KeptFile

KEPT_FOR = timedelta(days=1)


@every(3600)
def discard_kept_files() -> None:
    KeptFile.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
