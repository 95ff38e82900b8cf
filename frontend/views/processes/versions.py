"""The list of processes, their uploads, and each version's drawing and paths."""

from functools import partial
from uuid import UUID

from django.contrib import messages
from django.db.models import Count
from django.http import FileResponse, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from certification.processes import access, testing, uploading
from certification.processes.models import ProcessJob, ProcessVersion
from frontend.downloads import zip_download
from frontend.forms.processes import DetailsForm, FilesForm, ThroughForm
from frontend.views.acting import applied
from frontend.views.common import SignedInRequest, page_of
from frontend.views.confirming import form_page, posted
from frontend.views.processes.common import answered, button, given, page, render_tab, version_of
from frontend.views.processes.painting import canvas


@page
def processes(request: SignedInRequest) -> HttpResponse:
    rows = access.with_latest(access.processes_of(request.user)).annotate(stored=Count("cases"))
    context = {"page": page_of(request, rows.order_by("name", "id"))}
    return render(request, "processes/processes.html", context)


@form_page
def upload(request: SignedInRequest, process_id: UUID | None = None) -> HttpResponse:
    own = access.processes_of(request.user)
    previous = get_object_or_404(own, id=process_id).latest if process_id else None
    source = FilesForm(request.user, previous, posted(request), request.FILES or None)
    form = DetailsForm(posted(request), initial={"name": previous and previous.process.name})
    if source.is_valid() and not source.is_held_up:
        rule = partial(uploading.add_version, previous) if previous else uploading.create
        if version := applied(form, rule, request.user, source.reading):
            return redirect(version)
    if source.is_bound:
        source.keep_files()
    context = {"form": form, "source": source, "previous": previous}
    return render(request, "processes/upload.html", context)


@page
def latest(request: SignedInRequest, process_id: UUID) -> HttpResponse:
    return redirect(get_object_or_404(access.processes_of(request.user), id=process_id).latest)


@button
def delete(request: SignedInRequest, process_id: UUID) -> HttpResponse:
    process = get_object_or_404(access.processes_of(request.user), id=process_id)
    uploading.delete(process)
    messages.success(request, f"{process} is deleted.")
    return redirect("processes")


@page
def drawing(request: SignedInRequest, version_id: UUID) -> HttpResponse:
    version = version_of(request, version_id)
    job, cases = testing.last_run(version), version.process.cases.count()
    return render_tab(
        request, "drawing", version, "drawing", job=job, cases=cases, **canvas(version, job)
    )


@page
def paths(request: SignedInRequest, version_id: UUID) -> HttpResponse:
    version = version_of(request, version_id)
    job, form = testing.analysis_of(version), ThroughForm(version, None)
    found = page_of(request, job.result["paths"] if job and job.result else [])
    return render_tab(request, "paths", version, "paths", job=job, form=form, page=found)


@button
def analyse(request: SignedInRequest, version_id: UUID) -> HttpResponseBase:
    version = version_of(request, version_id)

    def rule() -> ProcessJob:
        through = {} if "all" in request.POST else given(ThroughForm(version, request.POST))
        return testing.analyse(version, request.user, **through)

    return answered(request, rule, "process_paths", version.id)


@page
def versions(request: SignedInRequest, version_id: UUID) -> HttpResponse:
    version = version_of(request, version_id)
    rows = version.process.versions.select_related("user").defer("drawing", "summary")
    return render_tab(request, "versions", version, "versions", page=page_of(request, rows))


@page
def files(request: SignedInRequest, version_id: UUID) -> FileResponse:
    return archive_of(version_of(request, version_id))


def archive_of(version: ProcessVersion) -> FileResponse:
    return zip_download(version.contents(), f"process-{version.number}.zip")
