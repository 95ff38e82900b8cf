"""Keeps searches in step with the names of organisations."""

from django.db.models import Q
from django.db.models.signals import post_save
from django.dispatch import receiver

from portal.accounts.models import Organisation
from portal.live import announce
from registry.services.listing import keywords_of, keywords_of_standard
from registry.services.models import Service
from registry.standards.models import Standard


@receiver(post_save, sender=Organisation)
def follow_name(instance: Organisation, update_fields: frozenset[str] | None, **_: object) -> None:
    if "name" not in (update_fields or ()):
        return
    for standard in instance.standards.all():
        Standard.objects.filter(id=standard.id).update(keywords=keywords_of_standard(standard))
    named = Service.objects.filter(Q(provider=instance) | Q(version__standard__body=instance))
    for service in named.select_related("provider", "specification", "version__standard__body"):
        Service.objects.filter(id=service.id).update(keywords=keywords_of(service))
    announce("directory", "standards")
