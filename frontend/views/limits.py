"""Usage against each limit, and the pages on which limits are set."""

from datetime import date
from functools import partial
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from certification.limits import setting, usage
from certification.limits.models import Defaults, Enrolment, HostLimit, Plan, SubscriberLimit
from certification.limits.plans import terms_of
from certification.runs.models import OPEN
from certification.runs.queue import runs_asked_by
from frontend.forms import limits as forms
from frontend.guards.roles import operator_only
from frontend.views.acting import applied, attempt
from frontend.views.common import SignedInRequest, owned, page_of
from frontend.views.confirming import form_page, posted
from portal.accounts.capacities import all_organisations
from portal.accounts.models import Organisation

MOST_OPEN_RUNS = 20
BAR_HEIGHT, BAR_STEP = 60, 10
SAVED = "The limits are saved. Runs under way follow them within seconds."

shown_or_posted = require_http_methods(["GET", "HEAD", "POST"])


@require_safe
@login_required
def own_usage(request: SignedInRequest) -> HttpResponse:
    organisation = request.user.organisation
    open_runs = runs_asked_by(request.user).filter(OPEN).order_by("-state", "created_at")
    context = {
        "topic": usage.topic_of(organisation.id),
        "standings": usage.standing_of(request.user),
        "enrolment": Enrolment.objects.filter(organisation=organisation).first(),
        "runs_at_once": terms_of([organisation.id])[organisation.id].runs_at_once,
        "runs": open_runs[:MOST_OPEN_RUNS],
        "open_runs": open_runs.count(),
        "chart": _chart(usage.by_day(Q(organisation=organisation))),
        "page": page_of(request, usage.services_tested_by(organisation)),
    }
    return render(request, "limits/usage.html", context)


@form_page
def of_service(request: SignedInRequest, service_id: UUID) -> HttpResponse:
    service = owned(request, service_id)
    form = forms.ServiceLimitForm(posted(request), instance=setting.stated_for(service))
    if applied(form, lambda **values: setting.limit_service(request.user, service, values)):
        messages.success(request, SAVED)
        return redirect(request.path)
    context = {
        "service": service,
        "form": form,
        "topic": usage.topic_of(service.id),
        "standings": usage.standing_at(service),
        "exceptions": SubscriberLimit.objects.filter(stated=service.id)
        .select_related("organisation")
        .order_by("organisation__name"),
        "chart": _chart(usage.by_day(Q(service=service))),
        "page": page_of(request, usage.testers_of(service)),
    }
    return render(request, "limits/service.html", context)


@form_page
def of_subscriber(request: SignedInRequest, service_id: UUID, subscriber_id: UUID) -> HttpResponse:
    service = owned(request, service_id)
    subscriber = get_object_or_404(setting.subscribers_of(service), id=subscriber_id)
    own = setting.stated_for_one(service, subscriber)
    form = forms.SubscriberLimitForm(posted(request), instance=own)
    rule = partial(setting.limit_subscriber, request.user, service, subscriber)
    if applied(form, lambda **values: rule(values)):
        messages.success(request, SAVED)
        return redirect("service_limits", service.id)
    context = {"service": service, "subscriber": subscriber, "form": form}
    return render(request, "limits/subscriber.html", context)


@operator_only
@shown_or_posted
def defaults(request: SignedInRequest) -> HttpResponse:
    form = forms.DefaultsForm(posted(request), instance=Defaults.current())
    context = {
        "plans": Plan.objects.annotate(members=Count("enrolments")).order_by("name"),
        "page": page_of(request, HostLimit.objects.all()),
    }
    return _edit(request, form, "limits/operator.html", context)


@operator_only
@shown_or_posted
def plan(request: SignedInRequest, row_id: UUID | None = None) -> HttpResponse:
    row = get_object_or_404(Plan, id=row_id) if row_id else None
    form = forms.PlanForm(posted(request), instance=row)
    return _edit(request, form, "limits/plan.html", {"row": row})


@operator_only
@shown_or_posted
def host(request: SignedInRequest, row_id: UUID | None = None) -> HttpResponse:
    row = get_object_or_404(HostLimit, id=row_id) if row_id else None
    form = forms.HostForm(posted(request), instance=row)
    return _edit(request, form, "limits/host.html", {"row": row})


@operator_only
@require_POST
def remove(request: SignedInRequest, model: type[Plan | HostLimit], row_id: UUID) -> HttpResponse:
    row: Any = get_object_or_404(model, id=row_id)
    attempt(request, partial(setting.remove, request.user, row), f"{row} is removed.")
    return redirect("operator_limits")


@operator_only
@require_safe
def enrolments(request: SignedInRequest) -> HttpResponse:
    organisations = usage.with_today(all_organisations(request.GET.get("q", "")))
    page = page_of(request, organisations.select_related("enrolment"))
    context = {"section": "operator_limits", "page": page, "plans": list(Plan.objects.all())}
    return render(request, "limits/enrolments.html", context)


@operator_only
@require_POST
def enrol(request: SignedInRequest, organisation_id: UUID) -> HttpResponse:
    organisation = get_object_or_404(Organisation, id=organisation_id)
    if applied(forms.EnrolmentForm(request.POST), setting.enrol, request.user, organisation):
        messages.success(request, f"The plan of {organisation} is saved.")
    else:
        messages.error(request, "That plan no longer exists. Choose another.")
    return redirect("operator_enrolments")


def _edit(
    request: SignedInRequest, form: forms.LimitsForm, template: str, context: dict[str, Any]
) -> HttpResponse:
    if applied(form, lambda **values: setting.set_limits(request.user, form.instance, values)):
        messages.success(request, SAVED)
        return redirect("operator_limits")
    return render(request, template, {"section": "operator_limits", "form": form, **context})


def _chart(days: list[tuple[date, int]]) -> dict[str, Any]:
    most = max(calls for _, calls in days)
    heights = (max(calls * BAR_HEIGHT // (most or 1), 1) for _, calls in days)
    bars = [
        {
            "x": place * BAR_STEP,
            "y": BAR_HEIGHT - height,
            "height": height,
            "day": day,
            "calls": calls,
        }
        for place, ((day, calls), height) in enumerate(zip(days, heights, strict=True))
    ]
    total = sum(calls for _, calls in days)
    return {
        "bars": bars,
        "most": most,
        "total": total,
        "box": f"0 0 {len(days) * BAR_STEP} {BAR_HEIGHT}",
    }
