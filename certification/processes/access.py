"""A process and all that hangs on it are private to its organisation."""

from django.db.models import OuterRef, QuerySet, Subquery

from certification.processes.models import Case, Process, ProcessJob, ProcessVersion
from portal.accounts.models import Viewer
from portal.accounts.organisations import organisations_of


def processes_of(viewer: Viewer) -> QuerySet[Process]:
    return Process.objects.filter(organisation__in=organisations_of(viewer))


def with_latest(processes: QuerySet[Process]) -> QuerySet[Process]:
    """Gives each the `latest_id` and `number` of its latest version, and that one's `verdict`."""
    latest = ProcessVersion.objects.filter(process=OuterRef("id"))
    judged = ProcessJob.objects.filter(version=OuterRef("latest_id")).exclude(verdict="")
    return processes.annotate(
        latest_id=Subquery(latest.values("id")[:1]),
        number=Subquery(latest.values("number")[:1]),
        verdict=Subquery(judged.values("verdict")[:1]),
    )


def versions_of(viewer: Viewer) -> QuerySet[ProcessVersion]:
    versions = ProcessVersion.objects.filter(process__in=processes_of(viewer))
    return versions.select_related("process__organisation").defer("drawing")


def cases_of(viewer: Viewer) -> QuerySet[Case]:
    return Case.objects.filter(process__in=processes_of(viewer)).select_related("process")


def jobs_of(viewer: Viewer) -> QuerySet[ProcessJob]:
    return ProcessJob.objects.filter(organisation__in=organisations_of(viewer))
