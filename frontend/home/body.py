"""What a standards body has to do for its specifications."""

from django.urls import reverse

from certification.certificates.models import Certificate, Standing
from frontend.home.items import Desk, Figure, Step, Todo, first_few
from portal.accounts.models import User
from registry.standards.catalogue import standards_of, versions_of
from registry.standards.models import Stage, Standard, Version


def desk(user: User) -> Desk:
    standards, versions = standards_of(user), versions_of(user).defer("specification__summary")
    drafts, ours = versions.filter(stage=Stage.DRAFT), reverse("standards", query={"mine": ""})
    valid = Certificate.objects.filter(version__in=versions.values("id"), status=Standing.VALID)
    figures = [
        Figure("Standards", standards.count(), ours),
        Figure("Published versions", versions.filter(stage=Stage.PUBLISHED).count(), ours),
        Figure("Drafts", drafts.count(), ours),
        Figure("Certified services", valid.count(), ours),
    ]
    unreviewable = standards.filter(needs_review=True).exclude(certifiers__is_certifier=True)
    todos = [
        *first_few(unreviewable, _no_certifier, "More standards have no certifier", ours),
        *first_few(drafts, _draft, "More versions are drafts", ours),
        *first_few(standards.filter(versions=None), _empty, "More standards have no version", ours),
    ]
    checklist = [
        Step(
            "Name your standard",
            "Say what it is for, and who may certify against it.",
            reverse("terms"),
            standards.exists(),
        ),
        Step(
            "Draft a version",
            "Upload the interface, with any diagrams and tests. Drafts are private.",
            ours,
            versions.exists(),
        ),
        Step(
            "Publish it",
            "Providers can then claim it, and you see who conforms.",
            ours,
            versions.exclude(stage=Stage.DRAFT).exists(),
        ),
    ]
    return Desk("standards body", figures, todos, checklist)


def _no_certifier(standard: Standard) -> Todo:
    detail = "It asks for a review, so nobody can be certified until you accept one."
    url = reverse("terms", args=[standard.id])
    return Todo(f"{standard} has no certifier", detail, "Choose one", url, "waiting")


def _draft(version: Version) -> Todo:
    detail = "Try its tests on the mock, then publish it."
    return Todo(f"{version} is a draft", detail, "Continue", version.get_absolute_url())


def _empty(standard: Standard) -> Todo:
    url = reverse("draft", args=[standard.id])
    return Todo(f"{standard} has no version", "Upload its files to start one.", "Draft one", url)
