"""A provider's services: submitting, proving, changing and running again."""

from collections.abc import Callable
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from certification.certificates.standing import valid_certificate
from certification.runs.models import AUDITION, Run
from certification.runs.queue import auditions_of
from frontend.forms.credentials import KINDS
from frontend.forms.service import ServiceForm
from frontend.views.common import SignedInRequest, owned, page_of, start
from registry.services import control, listing, submission
from registry.services.models import Service


@require_safe
@login_required
def dashboard(request: SignedInRequest) -> HttpResponse:
    latest = Prefetch(
        "runs", Run.objects.filter(AUDITION).defer("doubts", "timings")[:1], "latest_runs"
    )
    services = listing.owned_by(request.user).order_by("-created_at").prefetch_related(latest)
    return render(request, "services/dashboard.html", {"page": page_of(request, services)})


@require_safe
@never_cache
def detail(request: HttpRequest, service_id: UUID) -> HttpResponse:
    service = get_object_or_404(listing.visible_to(request.user), id=service_id)
    context: dict[str, object] = {"service": service, "certificate": valid_certificate(service)}
    if listing.owned_by(request.user).filter(id=service_id).exists():
        obstacle = control.obstacle(service)
        runs = page_of(request, auditions_of(service).defer("doubts", "timings"), 10)
        context |= {"owned": True, "obstacle": obstacle, "page": runs}
        context["credentials"] = [KINDS[name].label for name in service.credentials]
        if isinstance(obstacle, control.Unproved):
            context["proof"] = control.instructions(service)
    return render(request, "services/service.html", context)


@never_cache
@login_required
def submit(request: SignedInRequest) -> HttpResponse:
    def save(form: ServiceForm) -> HttpResponse:
        assert form.chosen
        user = request.user
        service = submission.submit(user.organisation, form.details(), form.chosen, user)
        return redirect(service.runs.first() or service)

    return _form(request, None, save)


@never_cache
@login_required
def edit(request: SignedInRequest, service_id: UUID) -> HttpResponse:
    service = owned(request, service_id)

    def save(form: ServiceForm) -> HttpResponse:
        amended = submission.amend(service, form.details(), form.chosen)
        if "run" in request.POST:
            return start(request, amended, submission.request_audition)
        messages.success(request, "The changes are saved.")
        return redirect(amended)

    return _form(request, service, save)


@require_POST
@login_required
def prove(request: SignedInRequest, service_id: UUID) -> HttpResponse:
    return start(request, owned(request, service_id), submission.prove_and_audition)


@require_POST
@login_required
def run_again(request: SignedInRequest, service_id: UUID) -> HttpResponse:
    return start(request, owned(request, service_id), submission.request_audition)


@require_POST
@login_required
def forget_values(request: SignedInRequest, service_id: UUID) -> HttpResponse:
    service = owned(request, service_id)
    submission.keep_inputs(service, {request.POST.get("operation", ""): ""})
    messages.success(request, "Those values are forgotten.")
    return redirect(service)


def _form(
    request: SignedInRequest, service: Service | None, save: Callable[[ServiceForm], HttpResponse]
) -> HttpResponse:
    submitted = (request.POST, request.FILES) if request.method == "POST" else (None, None)
    form = ServiceForm(request.user, service, *submitted, service.version if service else None)
    if form.is_ready:
        try:
            return save(form)
        except ValidationError as error:
            form.add_error(None, error.messages)
    if form.is_bound:
        form.hold()
    return render(request, "services/form.html", {"form": form, "service": service})
