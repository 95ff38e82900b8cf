"""A certificate's public page and files, its oversight, and the keys that verify it."""

from functools import partial
from uuid import UUID

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.db.models import Count
from django.forms import Form
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from certification.certificates import oversight, signing, wording
from certification.certificates.badge import badge
from certification.certificates.evidence import publish_evidence, with_evidence_for
from certification.certificates.models import Cause, Certificate, SigningKey, Standing
from certification.reviews.access import reviews_visible_to
from certification.runs.queue import runs_visible_to
from frontend.downloads import download
from frontend.forms.reviews import ReasonForm
from frontend.guards.roles import operator_only
from frontend.views.common import SignedInRequest, page_of
from frontend.views.confirming import confirm, form_page, posted
from portal.accounts.models import User
from registry.services import listing
from registry.services.models import Service

ACTS = {"suspend": oversight.suspend, "reinstate": oversight.reinstate, "revoke": oversight.revoke}
WORDED = ("title", "achievement", "specification", "provenance", "decision", "remarks")


@require_safe
@never_cache
def certificate(request: HttpRequest, certificate_id: UUID) -> HttpResponse:
    found, user = get_object_or_404(Certificate, id=certificate_id), request.user
    claims, service = found.claims, found.service_id
    image, link = (
        settings.PORTAL_URL + reverse(name, args=[service])
        for name in ("service_badge", "service_certificate")
    )
    context = {
        "certificate": found,
        "claims": claims,
        "words": {name: getattr(wording, name)(claims) for name in WORDED},
        "waivers": [(wording.waiver(each), each["reason"]) for each in claims["waivers"]],
        "additions": [(wording.addition(each), each["sha256"]) for each in claims["additions"]],
        "latest": _latest(service),
        "service": listing.visible_to(user).filter(id=service).first(),
        "owned": listing.owned_by(user).filter(id=service).exists(),
        "has_evidence": with_evidence_for(user).filter(id=found.id).exists(),
        "has_run": runs_visible_to(user).filter(id=found.run_id).exists(),
        "review": reviews_visible_to(user).filter(certificate=found).first(),
        "command": f"audition verify {settings.PORTAL_URL}{found.get_absolute_url()}",
        "markdown": f"[![Audition]({image})]({link})",
    }
    if isinstance(user, User) and oversight.overseen_by(user).filter(id=found.id).exists():
        holds = oversight.liftable(found, user)
        may_suspend = not holds.filter(cause=Cause.SUSPENSION).exists()
        context |= {"oversees": True, "may_lift": holds.exists(), "may_suspend": may_suspend}
    return render(request, "certificates/certificate.html", context)


@require_safe
def statement(request: HttpRequest, certificate_id: UUID) -> FileResponse:
    return download(get_object_or_404(Certificate, id=certificate_id).jws, "certificate.jws")


@require_safe
@never_cache
def document(request: HttpRequest, certificate_id: UUID) -> FileResponse:
    from certification.certificates.paper.document import pdf  # reportlab is slow to import

    content = pdf(get_object_or_404(Certificate, id=certificate_id))
    return download(content, "certificate.pdf", "application/pdf")


@require_safe
@never_cache
def certificate_badge(request: HttpRequest, certificate_id: UUID) -> HttpResponse:
    return HttpResponse(badge(get_object_or_404(Certificate, id=certificate_id)), "image/svg+xml")


@require_safe
def service_badge(request: HttpRequest, service_id: UUID) -> HttpResponse:
    """Of its latest certificate, so that an embedded badge outlives a renewal."""
    return certificate_badge(request, _latest(service_id).id)


@require_safe
def latest(request: HttpRequest, service_id: UUID) -> HttpResponse:
    return redirect(_latest(service_id))


@form_page
def evidence(request: SignedInRequest, certificate_id: UUID) -> HttpResponse:
    own = Certificate.objects.filter(service__provider=request.user.organisation)
    found = get_object_or_404(own, id=certificate_id)
    rule = partial(publish_evidence, found, request.user, "publish" in request.POST)
    form, back = Form(posted(request)), found.get_absolute_url()
    return confirm(request, "certificates/evidence.html", form, rule, back, certificate=found)


@form_page
def oversee(request: SignedInRequest, certificate_id: UUID, act: str) -> HttpResponse:
    found = get_object_or_404(oversight.overseen_by(request.user), id=certificate_id)
    form, rule = ReasonForm(posted(request)), partial(ACTS[act], found, request.user)
    back = found.get_absolute_url()
    return confirm(request, f"certificates/{act}.html", form, rule, back, certificate=found)


@require_safe
@login_required
def overseen(request: SignedInRequest) -> HttpResponse:
    rows, query = oversight.overseen_by(request.user), request.GET.get("q", "").strip()
    if query:
        rows = rows.filter(service__in=listing.search(Service.objects.all(), query))
    if (status := request.GET.get("status", "")) in Standing.values:
        rows = rows.filter(status=status)
    context = {"page": page_of(request, rows), "query": query, "statuses": Standing.choices}
    return render(request, "certificates/overseen.html", context)


@require_safe
def keys(request: HttpRequest) -> HttpResponse:
    return JsonResponse(signing.key_set(), headers={"Access-Control-Allow-Origin": "*"})


@require_http_methods(["GET", "HEAD", "POST"])
@operator_only
def operator_keys(request: SignedInRequest) -> HttpResponse:
    rows = SigningKey.objects.annotate(signed=Count("certificates")).order_by("-created_at")
    form, rule = Form(posted(request)), partial(signing.rotate, request.user)
    page = page_of(request, rows)
    return confirm(request, "certificates/keys.html", form, rule, request.path, page=page)


def _latest(service_id: UUID) -> Certificate:
    if not (found := Certificate.objects.filter(service=service_id).first()):
        raise Http404
    return found
