"""A process's jobs, as they go and as they ended."""

from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from certification.processes import access, testing
from certification.processes.models import ProcessJob
from frontend.views.common import SignedInRequest, page_of
from frontend.views.processes.common import page, render_tab, version_of
from frontend.views.processes.painting import canvas, dead_in
from portal.sandbox.plain import Plain


@page
def jobs(request: SignedInRequest, version_id: UUID) -> HttpResponse:
    version = version_of(request, version_id)
    rows = ProcessJob.objects.filter(version__process=version.process)
    rows = rows.select_related("version", "user")
    light = rows.defer("result", "progress", "version__summary", "version__drawing")
    return render_tab(request, "jobs", version, "jobs", page=page_of(request, light))


@page
def job(request: SignedInRequest, job_id: UUID, number: int = 0) -> HttpResponse:
    """With the `number` of one result, that case's path is painted."""
    job = get_object_or_404(access.jobs_of(request.user), id=job_id)
    context: Plain = {"page": page_of(request, (job.result or {}).get("paths", []))}
    if job.action in testing.PLAYING:
        result = get_object_or_404(job.results, number=number) if number else None
        context = canvas(job.version, job, result) | {"shown": result, "is_playing": True}
        context |= {"page": page_of(request, job.results.all()), "tallies": _tallies(job)}
    return render_tab(request, "job", job.version, "jobs", job=job, **context)


def _tallies(job: ProcessJob) -> list[tuple[str, int, int]]:
    """What is proved dead is not counted as missed."""
    dead, coverage = set(dead_in(job.version)), (job.result or {}).get("coverage", {})
    return [
        (kind, sum(each.values()), sum(is_met or key not in dead for key, is_met in each.items()))
        for kind, each in sorted(coverage.items())
        if each
    ]
