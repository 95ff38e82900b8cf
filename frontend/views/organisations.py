"""The pages of the organisation that a user acts for."""

from collections.abc import Callable
from functools import partial
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.forms import Form
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from frontend.forms.accounts import CapacityForm, DomainForm, InvitationForm, NameForm, RoleForm
from frontend.views.acting import applied, attempt
from frontend.views.common import SignedInRequest, log_page_of, page_of
from portal.accounts import audit, capacities, domains, invitations, organisations
from portal.accounts.models import Membership, Role
from portal.accounts.rights import require_admin
from registry.services.addresses import portal_policy

CHANGES: dict[str, tuple[type[Form], Callable[..., object], str]] = {
    "name": (NameForm, organisations.rename, "The name is saved."),
    "domain": (DomainForm, domains.claim_domain, "Now publish the token below."),
    "capacity": (CapacityForm, capacities.ask, "The operator has been asked."),
}
LOG_PAGE_SIZE = 50


@require_safe
@login_required
def profile(request: SignedInRequest) -> HttpResponse:
    return _profile(request)


@require_POST
@login_required
def change(request: SignedInRequest, part: str) -> HttpResponse:
    require_admin(request.user)
    form_class, rule, success = CHANGES[part]
    if not applied(form := form_class(request.POST), rule, request.user):
        return _profile(request, **{f"{part}_form": form})
    messages.success(request, success)
    return redirect("organisation")


@require_POST
@login_required
def verify_domain(request: SignedInRequest) -> HttpResponse:
    verify = partial(domains.verify_domain, request.user, portal_policy())
    attempt(request, verify, "The domain is verified.")
    return redirect("organisation")


@never_cache
@login_required
def members(request: SignedInRequest) -> HttpResponse:
    user, form, made = request.user, InvitationForm(), None
    if request.method == "POST":
        require_admin(user)
        made = applied(form := InvitationForm(request.POST), invitations.invite, user)
    context = {
        "page": page_of(request, organisations.members_of(user.organisation)),
        "invitations": invitations.invitations_of(user.organisation),
        "form": InvitationForm() if made else form,
        "made": made and {"invitation": made[0], "link": made[1]},
        "mailed": bool(settings.MAIL_SERVER),
        "roles": Role.choices,
    }
    return render(request, "organisations/members.html", context)


@require_POST
@login_required
def change_role(request: SignedInRequest, member_id: UUID) -> HttpResponse:
    member, form = _member(request, member_id), RoleForm(request.POST)
    require_admin(request.user)
    if form.is_valid():
        role = form.cleaned_data["role"]
        rule = partial(organisations.change_role, request.user, member, role)
        attempt(request, rule, f"The role of {member.user} is now {role}.")
    else:
        messages.error(request, "Choose one of the roles.")
    return redirect("members")


@require_POST
@login_required
def remove(request: SignedInRequest, member_id: UUID) -> HttpResponse:
    member = _member(request, member_id)
    news = f"{member.user} is no longer a member of {member.organisation}."
    removed = attempt(request, partial(organisations.remove, request.user, member), news)
    return redirect("account" if removed and member.user_id == request.user.id else "members")


@require_POST
@login_required
def cancel_invitation(request: SignedInRequest, invitation_id: UUID) -> HttpResponse:
    own = invitations.invitations_of(request.user.organisation)
    invitations.cancel(request.user, get_object_or_404(own, id=invitation_id))
    messages.success(request, "That link no longer works.")
    return redirect("members")


@require_safe
@login_required
def log(request: SignedInRequest) -> HttpResponse:
    entries = audit.search(audit.log_of(request.user.organisation), request.GET.get("q", ""))
    page = log_page_of(request, entries, LOG_PAGE_SIZE)
    return render(request, "organisations/audit.html", {"page": page})


def _member(request: SignedInRequest, member_id: UUID) -> Membership:
    return get_object_or_404(organisations.members_of(request.user.organisation), id=member_id)


def _profile(request: SignedInRequest, **refused: Form) -> HttpResponse:
    organisation = request.user.organisation
    claim, standings = domains.claim_of(organisation), capacities.standings_of(organisation)
    asking = CapacityForm()
    asking.fields["capacity"].choices = [  # type: ignore[attr-defined]
        (each.capacity.value, each.capacity.label.capitalize())
        for each in standings
        if not (each.granted or each.asked)
    ]
    context = {
        "section": "organisation",
        "organisation": organisation,
        "claim": claim and domains.instructions(claim),
        "standings": standings,
        "name_form": NameForm(initial={"name": organisation.name}),
        "domain_form": DomainForm(),
        "capacity_form": asking,
    }
    return render(request, "organisations/profile.html", context | refused)
