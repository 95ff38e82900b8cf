"""The operator's page for queues, processes and stuck runs."""

from functools import partial
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from certification.jobs.models import Job
from certification.runs.models import Run
from certification.supervision import overview, remedies
from certification.supervision.presence import TOPIC
from frontend.guards.roles import operator_only
from frontend.views.acting import attempt
from frontend.views.common import SignedInRequest, page_of

JOBS_SHOWN = 20


@operator_only
@require_safe
def work(request: SignedInRequest) -> HttpResponse:
    context = {
        "topic": TOPIC,
        "now": overview.overview(),
        "page": page_of(request, overview.open_runs()),
        "jobs": overview.open_jobs()[:JOBS_SHOWN],
    }
    return render(request, "operator/work.html", context)


@operator_only
@require_POST
def sweep(request: SignedInRequest) -> HttpResponse:
    attempt(request, remedies.sweep, "Work whose worker was lost is queued again.")
    return redirect("operator_work")


@operator_only
@require_POST
def restart_run(request: SignedInRequest, run_id: UUID) -> HttpResponse:
    rule = partial(remedies.restart_run, request.user, get_object_or_404(Run, id=run_id))
    attempt(request, rule, "The run is queued again.")
    return redirect("operator_work")


@operator_only
@require_POST
def cancel_run(request: SignedInRequest, run_id: UUID) -> HttpResponse:
    rule = partial(remedies.cancel_run, request.user, get_object_or_404(Run, id=run_id))
    attempt(request, rule, "The run is cancelled.")
    return redirect("operator_work")


@operator_only
@require_POST
def cancel_job(request: SignedInRequest, job_id: UUID) -> HttpResponse:
    rule = partial(remedies.cancel_job, request.user, get_object_or_404(Job, id=job_id))
    attempt(request, rule, "The job is cancelled.")
    return redirect("operator_work")
