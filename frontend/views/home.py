"""The front page, the home page, and the ways to find something from them."""

from functools import partial
from typing import Any
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from certification.certificates import wording
from certification.certificates.checking import presented
from certification.jobs import queue
from frontend.forms.checking import PresentedForm
from frontend.guards.roles import any_role
from frontend.home import underway
from frontend.home.desks import desks_of
from frontend.searching import KINDS, find
from frontend.views.acting import applied, attempt
from frontend.views.common import SignedInRequest, page_of, with_certificates
from frontend.views.confirming import posted
from portal.accounts.models import User
from registry.services import listing

FEATURED = 6
FIRST_RESULTS = 6


@require_safe
@never_cache
def home(request: HttpRequest) -> HttpResponse:
    if not isinstance(user := request.user, User):
        newest = with_certificates(listing.listed()).order_by("-created_at")[:FEATURED]
        return render(request, "home/front.html", {"services": newest})
    desks = desks_of(user)
    context = {
        "has_todos": any(desk.todos for desk in desks),
        "checklists": [desk for desk in desks if desk.next_step and user.membership.may_write],
        "busy": [desk for desk in desks if desk.todos or any(f.count for f in desk.figures)],
        "runs": underway.open_runs(user),
        "jobs": underway.open_jobs(user),
    }
    return render(request, "home/home.html", context)


@require_safe
def search(request: HttpRequest) -> HttpResponse:
    """The first few of each kind, which need no count, or else the pages of one kind."""
    query, kind = request.GET.get("q", "").strip(), request.GET.get("kind", "")
    found = find(request.user, query)
    context: dict[str, Any] = {"query": query, "kinds": [(each, each.title()) for each in KINDS]}
    if kind in KINDS:
        page = context["page"] = page_of(request, found[kind])
        groups = [(kind, list(page), False)]
    else:
        firsts = {each: list(rows[: FIRST_RESULTS + 1]) for each, rows in found.items()}
        groups = [
            (k, rows[:FIRST_RESULTS], rows[FIRST_RESULTS:] != []) for k, rows in firsts.items()
        ]
    context["groups"] = [group for group in groups if group[1]]
    return render(request, "home/search.html", context)


@any_role
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def verify(request: HttpRequest) -> HttpResponse:
    form = PresentedForm(posted(request), request.FILES or None)
    context: dict[str, Any] = {"form": form}
    if found := applied(form, presented):
        context |= {"certificate": found, "specification": wording.specification(found.claims)}
        context["provenance"] = wording.provenance(found.claims)
    return render(request, "home/verify.html", context)


@require_POST
@login_required
def cancel_job(request: SignedInRequest, job_id: UUID) -> HttpResponse:
    """Leads back to whichever page showed the job."""
    job = get_object_or_404(request.user.organisation.jobs, id=job_id)
    attempt(request, partial(queue.cancel, job), "The job is cancelled.")
    back = request.headers.get("Referer", "")
    return redirect(back if url_has_allowed_host_and_scheme(back, request.get_host()) else "home")
