from typing import Any

from django.db import connection
from django.db.models.signals import post_migrate, post_save
from django.dispatch import receiver

from portal.accounts.models import Organisation
from registry.services.models import Service
from registry.standards.models import Version
from registry.uddi import canonical, mirror, tmodels
from registry.uddi.models import Entry

MIRRORED = {
    *("name", "description", "endpoint", "side_effects"),
    *("specification", "version", "profile", "binding"),
}


@receiver(post_save, sender=Service)
def follow_service(instance: Service, update_fields: frozenset[str] | None, **_: Any) -> None:
    is_described = update_fields is None or bool(update_fields & MIRRORED)
    if not mirror.is_paused.get() and (is_described or "status" in (update_fields or ())):
        mirror.mirror(instance.id, status_only=not is_described)


@receiver(post_save, sender=Version)
def follow_version(instance: Version, **_: Any) -> None:
    if not instance.is_draft:
        tmodels.register_version(instance)


@receiver(post_save, sender=Organisation)
def follow_organisation(instance: Organisation, created: bool, **_: Any) -> None:
    if not created:
        mirror.rename_business(instance)


@receiver(post_migrate)
def install_canonical_tmodels(app_config: Any, **_: Any) -> None:
    is_ours = app_config.label == Entry._meta.app_label
    if is_ours and Entry._meta.db_table in connection.introspection.table_names():
        canonical.install()
