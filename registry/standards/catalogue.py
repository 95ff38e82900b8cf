"""Who may see which standard and which version."""

from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet

from portal.accounts.models import Organisation, Viewer
from portal.accounts.organisations import organisations_of
from registry.standards.models import Stage, Standard, Version


def catalogued() -> QuerySet[Standard]:
    """Those with a version that is still in force."""
    return _standards().filter(_has_version(Stage.PUBLISHED, Stage.DEPRECATED), body__is_body=True)


def standards_of(viewer: Viewer) -> QuerySet[Standard]:
    return _standards().filter(body__in=organisations_of(viewer))


def standards_visible_to(viewer: Viewer) -> QuerySet[Standard]:
    is_public = _has_version(Stage.PUBLISHED, Stage.DEPRECATED, Stage.WITHDRAWN)
    return _standards().filter(Q(is_public) | Q(body__in=organisations_of(viewer)))


def with_versions(standards: QuerySet[Standard], viewer: Viewer) -> QuerySet[Standard]:
    """Gives each standard `visible_versions`, the newest first."""
    visible = versions_visible_to(viewer).select_related(None)  # each is given its standard
    visible = visible.select_related("specification").defer("specification__summary")
    return standards.prefetch_related(Prefetch("versions", visible, "visible_versions"))


def certifiers() -> QuerySet[Organisation]:
    return Organisation.objects.filter(is_certifier=True).order_by("name", "id")


def public_versions() -> QuerySet[Version]:
    return _versions().exclude(stage=Stage.DRAFT)


def claimable() -> QuerySet[Version]:
    return _versions().filter(stage=Stage.PUBLISHED, standard__body__is_body=True)


def versions_of(viewer: Viewer) -> QuerySet[Version]:
    return _versions().filter(standard__body__in=organisations_of(viewer))


def versions_visible_to(viewer: Viewer) -> QuerySet[Version]:
    """A withdrawn version stays public, since certificates have named it."""
    is_own = Q(standard__body__in=organisations_of(viewer))
    return _versions().filter(~Q(stage=Stage.DRAFT) | is_own)


def _has_version(*stages: Stage) -> Exists:
    return Exists(Version.objects.filter(standard=OuterRef("id"), stage__in=stages))


def _standards() -> QuerySet[Standard]:
    return Standard.objects.select_related("body")


def _versions() -> QuerySet[Version]:
    return Version.objects.select_related("standard__body", "specification")
