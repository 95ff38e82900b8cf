"""The operator's pages."""

from functools import partial
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from frontend.forms.accounts import DomainForm, NameForm, ReasonForm
from frontend.guards.roles import operator_only
from frontend.views.acting import applied, attempt
from frontend.views.common import SignedInRequest, log_page_of, page_of
from frontend.views.confirming import posted
from frontend.views.organisations import LOG_PAGE_SIZE
from portal.accounts import audit, capacities, domains, outbox
from portal.accounts.models import Mail, Organisation
from portal.accounts.organisations import members_of, rename_as_operator


@operator_only
@require_safe
def organisations(request: SignedInRequest) -> HttpResponse:
    page = page_of(request, capacities.all_organisations(request.GET.get("q", "")))
    return render(request, "operator/organisations.html", {"page": page})


@operator_only
def organisation(request: SignedInRequest, organisation_id: UUID) -> HttpResponse:
    shown = get_object_or_404(Organisation, id=organisation_id)
    claim = domains.claim_of(shown)
    data = posted(request)
    form = DomainForm(data, initial={"domain": claim})
    if applied(form, domains.vouch, request.user, shown):
        messages.success(request, f"You have vouched for {shown.domain}.")
        return redirect(request.path)
    context = {
        "section": "operator",
        "organisation": shown,
        "form": form,
        "name_form": NameForm(initial={"name": shown.name}),
        "claim": claim,
        "standings": capacities.standings_of(shown),
        "page": page_of(request, members_of(shown)),
    }
    return render(request, "operator/organisation.html", context)


@operator_only
@require_POST
def rename(request: SignedInRequest, organisation_id: UUID) -> HttpResponse:
    shown = get_object_or_404(Organisation, id=organisation_id)
    if applied(NameForm(request.POST), rename_as_operator, request.user, shown):
        messages.success(request, "The name is saved.")
    else:
        messages.error(request, "Give a name, of at most 100 characters.")
    return redirect("operator_organisation", shown.id)


@operator_only
@require_POST
def grant(request: SignedInRequest, organisation_id: UUID, capacity: str) -> HttpResponse:
    shown = get_object_or_404(Organisation, id=organisation_id)
    attempt(request, partial(capacities.grant, request.user, shown, capacity), "It is granted.")
    return redirect("operator_organisation", shown.id)


@operator_only
@require_POST
def refuse(request: SignedInRequest, organisation_id: UUID, capacity: str) -> HttpResponse:
    shown, form = get_object_or_404(Organisation, id=organisation_id), ReasonForm(request.POST)
    if form.is_valid():
        rule = partial(capacities.refuse, request.user, shown, capacity, **form.cleaned_data)
        attempt(request, rule, f"It is done, and {shown} has been told why.")
    else:
        messages.error(request, "Give a reason, of at most 2,000 characters.")
    return redirect("operator_organisation", shown.id)


@operator_only
@require_POST
def withdraw_domain(request: SignedInRequest, organisation_id: UUID) -> HttpResponse:
    shown = get_object_or_404(Organisation, id=organisation_id)
    rule = partial(domains.withdraw_domain, request.user, shown)
    attempt(request, rule, "The domain is withdrawn.")
    return redirect("operator_organisation", shown.id)


@operator_only
@require_safe
@never_cache
def mail(request: SignedInRequest) -> HttpResponse:
    context = {"page": page_of(request, Mail.objects.all()), "mailed": bool(settings.MAIL_SERVER)}
    return render(request, "operator/mail.html", context)


@operator_only
@require_POST
def retry_mail(request: SignedInRequest, mail_id: UUID) -> HttpResponse:
    rule = partial(outbox.retry, get_object_or_404(Mail, id=mail_id))
    attempt(request, rule, "It is queued again.")
    return redirect("operator_mail")


@operator_only
@require_safe
def log(request: SignedInRequest) -> HttpResponse:
    entries = audit.search(audit.whole_log(), request.GET.get("q", ""))
    return render(
        request, "operator/audit.html", {"page": log_page_of(request, entries, LOG_PAGE_SIZE)}
    )
