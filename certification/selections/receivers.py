"""The purpose of run that searches add, and what makes them look at the registry again."""

from django.db import transaction
from django.db.models.signals import post_save
from django.dispatch import receiver

from certification.certificates.models import Certificate
from certification.contracts.models import Contract, Offer, Stage
from certification.runs import purposes
from certification.selections import testing
from certification.selections.models import Search

purposes.register(testing.PURPOSE, testing.Selecting())


@receiver(post_save, sender=Certificate)
@receiver(post_save, sender=Offer)
def look_again(**_: object) -> None:
    _make_due()


@receiver(post_save, sender=Contract)
def look_again_with_consent(instance: Contract, **_: object) -> None:
    if instance.stage == Stage.ACTIVE:
        _make_due(organisation=instance.subscriber_id)


def _make_due(**whose: object) -> None:
    """After commit, so that no search is locked while a service is."""
    following = Search.objects.filter(follows=True, is_due=False, **whose)
    transaction.on_commit(lambda: following.update(is_due=True), robust=True)
