from django.utils import timezone

from portal.accounts import outbox
from portal.accounts.models import Invitation
from portal.periodic import every


@every(15)
def deliver_mail() -> None:
    outbox.deliver_due()


@every(3600)
def tidy() -> None:
    outbox.forget_old()
    Invitation.objects.filter(expires_at__lt=timezone.now()).delete()
