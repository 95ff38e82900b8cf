"""What an organisation has in UDDI, and the files that tModels point to."""

from django.db.models import Exists, OuterRef, QuerySet

from portal.accounts.models import Viewer
from portal.accounts.organisations import acts_for, organisations_of
from registry.services.listing import listed
from registry.services.models import Status
from registry.specifications.derived import published_files
from registry.specifications.models import Specification
from registry.specifications.reading import Files
from registry.uddi.models import Entry, Kind
from registry.uddi.tmodels import published_versions

WAITING = {
    Status.PENDING.value: "It waits for a proof of control, its audition or its review.",
    Status.DENIED.value: "It did not pass its audition.",
    Status.SUSPENDED.value: "Its listing is suspended.",
}


def entries_of(viewer: Viewer) -> QuerySet[Entry]:
    """What is pending comes first."""
    own = Entry.objects.filter(owner__in=organisations_of(viewer))
    own = own.annotate(is_empty=~Exists(Entry.objects.filter(parent=OuterRef("id"))))
    return own.select_related("parent", "service").order_by("is_public", "-changed_at", "id")


def why_pending(entry: Entry) -> str:
    """For one of `entries_of`."""
    if entry.is_public:
        return ""
    if entry.kind == Kind.BINDING:
        return entry.reason or (WAITING.get(entry.service.status, "") if entry.service else "")
    if entry.kind == Kind.TMODEL:
        return "No listed service claims its specification."
    if entry.kind == Kind.BUSINESS:
        return "None of its services is listed."
    if getattr(entry, "is_empty", False):
        return "It has no binding. Save one with an access point and a registered specification."
    return "None of its bindings has passed an audition."


def files_for(viewer: Viewer, specification: Specification) -> Files:
    """None, for one who may not read them. Raises `ValidationError` if they cannot be packed."""
    if published_versions(specification.id).exists():
        return published_files(specification)
    if acts_for(viewer, specification.owner_id):
        return specification.contents()
    is_open = listed().filter(specification=specification, public_files=True).exists()
    is_confidential = specification.summary["confidential"]
    return published_files(specification) if is_open and not is_confidential else []
