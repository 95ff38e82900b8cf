"""A provider's services: submitting or claiming, proving, changing, certifying and retiring."""

from collections.abc import Callable
from functools import partial
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.db.models import Prefetch, Q
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from certification.certificates.standing import latest_certificate, valid_certificate
from certification.runs.models import AUDITION, Purpose, Run
from certification.runs.queue import auditions_of
from frontend.forms.credentials import KINDS
from frontend.forms.service import ServiceForm
from frontend.forms.standards import CertifierForm
from frontend.views.acting import applied
from frontend.views.common import SignedInRequest, latest_run, named_in_query, owned, page_of, start
from frontend.views.confirming import confirm, form_page, posted
from portal.accounts.models import Organisation, User
from registry.services import claims, control, listing, submission
from registry.services.models import Service, Status
from registry.standards.catalogue import claimable, public_versions
from registry.standards.models import Version

MOST_OFFERED = 10


@require_safe
@login_required
def dashboard(request: SignedInRequest) -> HttpResponse:
    latest = Prefetch(
        "runs", Run.objects.filter(AUDITION).defer("doubts", "timings")[:1], "latest_runs"
    )
    own = listing.search(listing.provided_by(request.user), request.GET.get("q", ""))
    if (status := request.GET.get("status")) in Status.values:
        own = own.filter(status=status)
    services = own.alias(is_retired=Q(status=Status.RETIRED)).order_by("is_retired", "-created_at")
    context = {
        "page": page_of(request, services.prefetch_related(latest)),
        "statuses": Status.choices,
    }
    return render(request, "services/dashboard.html", context)


@require_safe
@never_cache
def detail(request: HttpRequest, service_id: UUID) -> HttpResponse:
    service = get_object_or_404(listing.visible_to(request.user), id=service_id)
    context: dict[str, object] = {"service": service, "certificate": valid_certificate(service)}
    if listing.provided_by(request.user).filter(id=service.id).exists():
        runs = page_of(request, auditions_of(service).defer("doubts", "timings"), 10)
        context |= {"owned": True, "page": runs, "certificate": latest_certificate(service)}
        context |= {} if service.status == Status.RETIRED else _next_steps(service)
    elif isinstance(request.user, User):
        own = service.contracts.filter(subscriber=request.user.organisation)
        context["contracts"] = own.defer("suites", "levels")[:MOST_OFFERED]
    context["operations"] = service.specification.offered(service.profile)
    context["may_read"] = service.has_open_files or "owned" in context
    return render(request, "services/service.html", context)


def _next_steps(service: Service) -> dict[str, object]:
    obstacle, version = control.obstacle(service), service.version
    others = claimable().filter(standard=version.standard).exclude(id=version.id) if version else ()
    return {
        "obstacle": obstacle,
        "proof": isinstance(obstacle, control.Unproved) and control.instructions(service),
        "credentials": [KINDS[name].label for name in service.credentials],
        "other_versions": others[:MOST_OFFERED],
    }


@never_cache
@login_required
def submit(request: SignedInRequest, version_id: UUID | None = None) -> HttpResponse:
    """With a body's version to claim, or else with the provider's own files."""

    def save(form: ServiceForm) -> HttpResponse:
        assert form.chosen
        user = request.user
        service = submission.submit(user.organisation, form.details(), form.chosen, user)
        return redirect(service.runs.first() or service)

    if not version_id:
        return _form(request, None, None, save)
    version = get_object_or_404(public_versions(), id=version_id)
    movable = listing.owned_by(request.user).exclude(version=version)[:MOST_OFFERED]
    return _form(request, None, version, save, movable=movable)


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

    version = named_in_query(request, "version", public_versions()) or service.version
    return _form(request, service, version, save)


@form_page
def certify(request: SignedInRequest, service_id: UUID) -> HttpResponse:
    service = get_object_or_404(listing.owned_by(request.user).exclude(version=None), id=service_id)

    def act(certifier: Organisation | None = None) -> HttpResponse:
        claims.request_certification(service, request.user, certifier)
        return redirect(latest_run(service, Purpose.CERTIFICATION))

    done: HttpResponse | None = applied(form := CertifierForm(service, posted(request)), act)
    practice = service.runs.filter(purpose=Purpose.PRACTICE).first()
    context = {"subject": service, "form": form, "practice": practice}
    return done or render(request, "services/certify.html", context)


@form_page
def retire(request: SignedInRequest, service_id: UUID) -> HttpResponse:
    service, form = owned(request, service_id), Form(posted(request))
    rule, back = partial(claims.retire, service, request.user), service.get_absolute_url()
    return confirm(request, "services/retire.html", form, rule, back, subject=service)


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
    request: SignedInRequest,
    service: Service | None,
    version: Version | None,
    save: Callable[[ServiceForm], HttpResponse],
    **context: object,
) -> HttpResponse:
    form = ServiceForm(request.user, service, posted(request), request.FILES or None, version)
    if not (service or form.is_bound):
        form.initial["profile"] = request.GET.get("profile", "")
    if form.is_ready:
        try:
            return save(form)
        except ValidationError as error:
            form.add_error(None, error.messages)
    if form.is_bound:
        form.hold()
    return render(request, "services/form.html", context | {"form": form, "service": service})
