"""A candidate's page, its downloads, and its adapter as an endpoint."""

from functools import partial
from http.cookies import SimpleCookie
from uuid import UUID

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from certification.engine.selection.adapters.relay import COOKIE
from certification.engine.selection.applications.results import STEPS
from certification.selections import adapters, standing, testing
from certification.selections.access import candidates_of
from certification.selections.models import Candidate
from frontend.downloads import download
from frontend.endpoints.hosted import call_of, inert
from frontend.forms.supplies import SuppliesForm
from frontend.views.acting import attempt, or_back
from frontend.views.common import SignedInRequest
from frontend.views.confirming import confirm, form_page, posted
from portal.sandbox.plain import Plain
from registry.services.addresses import without_query


@never_cache
@require_safe
@login_required
def detail(request: SignedInRequest, candidate_id: UUID) -> HttpResponse:
    candidate = _own(request, candidate_id)
    [stands] = standing.standings(request.user.organisation, [candidate])
    conflictive = [name for name, each in candidate.choices if each["conflictive"]]
    table = [_row(each, conflictive) for each in candidate.selection["table"]]
    context = {
        "candidate": candidate,
        "search": candidate.search,
        "standing": stands,
        "steps": _steps(candidate) if candidate.search.application_id else [],
        "has_wrapper": adapters.has_wrapper(candidate),
        "conflictive": conflictive,
        "table": table,
        "has_dropped": any(each["failed"] and each["untried"] for each in table),
    }
    return render(request, "selections/candidate.html", context | _allowed(candidate))


@require_POST
@login_required
def test(request: SignedInRequest, candidate_id: UUID) -> HttpResponse:
    candidate = _own(request, candidate_id)
    wishes = {key: key in request.POST for key in ("confirm", "whole_table")}
    attempt(
        request, partial(testing.queue, candidate, request.user, **wishes), "The test is queued."
    )
    return redirect(candidate)


@form_page
def credentials(request: SignedInRequest, candidate_id: UUID) -> HttpResponse:
    candidate = _own(request, candidate_id)
    form = SuppliesForm(request.user, testing.carried(candidate), posted(request))
    rule, back = partial(testing.supply, candidate), candidate.get_absolute_url()
    return confirm(request, "selections/credentials.html", form, rule, back, candidate=candidate)


@require_POST
@login_required
def serve(request: SignedInRequest, candidate_id: UUID) -> HttpResponse:
    candidate = _own(request, candidate_id)
    attempt(request, partial(adapters.serve, candidate, request.user), "The adapter is served.")
    return redirect(candidate)


@require_POST
@login_required
def withdraw(request: SignedInRequest, candidate_id: UUID) -> HttpResponse:
    candidate = _own(request, candidate_id)
    rule = partial(adapters.withdraw, candidate, request.user)
    attempt(request, rule, "The adapter is no longer served.")
    return redirect(candidate)


@require_safe
@login_required
def suite(request: SignedInRequest, candidate_id: UUID) -> HttpResponseBase:
    candidate = _own(request, candidate_id)
    name = "reduced.suite.yaml"
    return or_back(request, lambda: download(adapters.reduced_suite(candidate), name), candidate)


@require_safe
@login_required
def client(request: SignedInRequest, candidate_id: UUID) -> HttpResponseBase:
    candidate = _own(request, candidate_id)
    write = partial(adapters.client, candidate, request.user)
    return or_back(request, lambda: download(write(), "client.py"), candidate)


@csrf_exempt
def adapter(request: HttpRequest, token: str) -> HttpResponse:
    """Only the adapter's own cookie gets through, and only for its own path."""
    reply = adapters.answer(token, call_of(request, token))
    response = inert(reply)
    cookies = SimpleCookie(dict(reply.headers).get("Set-Cookie"))
    if COOKIE in cookies:
        path, secure = reverse("adapter", args=[token]), settings.SESSION_COOKIE_SECURE
        response.set_cookie(COOKIE, cookies[COOKIE].value, path=path, secure=secure, httponly=True)
    return response


def _own(request: SignedInRequest, candidate_id: UUID) -> Candidate:
    return get_object_or_404(candidates_of(request.user), id=candidate_id)


def _allowed(candidate: Candidate) -> Plain:
    try:
        target = testing.aim(candidate, candidate.service)
    except ValidationError as error:
        return {"refusal": " ".join(error.messages)}
    return {"target": target | {"endpoint": without_query(target["endpoint"])}}


def _row(row: Plain, conflictive: list[str]) -> Plain:
    played = row["passed"] + row["failed"]
    share = 100 * row["passed"] // played if played and not row["untried"] else None
    return row | {"share": share, "picks": [row["operations"].get(each) for each in conflictive]}


def _steps(candidate: Candidate) -> list[Plain]:
    def status(step: int) -> str:
        if step == candidate.step:
            return candidate.verdict
        return "passed" if step < candidate.step else ""

    return [
        {"name": name, "status": status(step)}
        | {"cases": [each for each in candidate.cases if each["step"] == step]}
        for step, name in STEPS.items()
    ]
