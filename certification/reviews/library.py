"""A certifier's own specifications, suites and protocols, and adding them to an audition."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import QuerySet

from certification.jobs.sandboxing import worked_out
from certification.reviews import applying, news, reading
from certification.reviews.access import taken_up
from certification.reviews.deciding import idle
from certification.reviews.models import Material, MaterialFile, Review, Stage
from portal.accounts import audit
from portal.accounts.models import User, Viewer
from portal.accounts.organisations import organisations_of
from portal.live import announce
from registry.services.control import clearance
from registry.specifications.reading import Files
from registry.specifications.uploads import MOST_PROBLEMS

MOST_ADDITIONS = 10


def library_of(viewer: Viewer) -> QuerySet[Material]:
    return Material.objects.filter(owner__in=organisations_of(viewer), is_shelved=True)


def require_certifier(user: User) -> None:
    if not user.organisation.is_certifier:
        raise PermissionDenied("Only a certifier has a library.")


def shelve(user: User, files: Files, name: str = "") -> Material:
    require_certifier(user)
    return _store(user, _read(files), name)


@transaction.atomic
def unshelve(material: Material, user: User) -> None:
    """Reviews that use it keep it."""
    Material.objects.filter(id=material.id).update(is_shelved=False)
    text = f"The {material.kind} {material} left the library."
    audit.record(user, "material.removed", material, text, [material.owner])
    announce(material.owner_id)


def add(review: Review, user: User, source: Material | Files, name: str = "") -> Material:
    """Runs it at once, or after the run that is under way. Uploaded files join the library."""
    with transaction.atomic():
        service = taken_up(review, user).service
    clearance(service)
    given = source if isinstance(source, Material) else _read(source)
    files = given.pairs() if isinstance(given, Material) else given.files
    asked = service.specification.contents(), files, list(service.params)
    if problems := worked_out("Checking these files", reading.misfits, *asked):
        raise ValidationError(problems[:MOST_PROBLEMS])
    with transaction.atomic():
        review = taken_up(review, user)
        material = given if isinstance(given, Material) else _store(user, given, name)
        _join(review, user, material)
    return material


@transaction.atomic
def remove(review: Review, user: User, material: Material) -> None:
    """Its runs stay among the attempts."""
    review = idle(taken_up(review, user))
    review.materials.remove(material)
    review.attempts.filter(material=material).update(is_current=False)
    applying.take_stock(review)
    news.record(review, user, "removed", f"The certifier removed its {material.kind} {material}.")


def _join(review: Review, user: User, material: Material) -> None:
    if review.materials.filter(id=material.id).exists():
        raise ValidationError(f"{material} is part of this audition already.")
    if review.materials.count() >= MOST_ADDITIONS:
        raise ValidationError(f"An audition takes at most {MOST_ADDITIONS} additions.")
    review.materials.add(material)
    if review.stage != Stage.TESTING:
        applying.start(review, user, material)
    news.record(review, user, "added", f"The certifier added its {material.kind} {material}.")


def _read(files: Files) -> reading.Reading:
    if not files:
        raise ValidationError("Choose the files of a specification, suite or protocol.")
    result = worked_out("Reading these files", reading.read, files)
    if not result.contents:
        raise ValidationError("These files hold no operation, transition or case.")
    return result


@transaction.atomic
def _store(user: User, read: reading.Reading, name: str) -> Material:
    owner = user.organisation
    facts = {"name": (name or read.name)[:100], "kind": read.kind, "contents": read.contents}
    material, is_new = Material.objects.update_or_create(
        {"is_shelved": True}, facts, owner=owner, digest=read.digest
    )
    if is_new:
        MaterialFile.objects.bulk_create(
            MaterialFile(material=material, name=path, content=each) for path, each in read.files
        )
    text = f"The {material.kind} {material} joined the library."
    audit.record(user, "material.added", material, text, [owner])
    announce(owner.id)
    return material
