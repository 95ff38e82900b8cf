"""A user's own pages: signing in, organisations and tokens."""

from typing import Any
from uuid import UUID

from allauth.account import views as allauth
from allauth.account.decorators import reauthentication_required
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from frontend.forms.accounts import AddressForm, NameForm, TokenForm
from frontend.views.acting import applied
from frontend.views.common import SignedInRequest, page_of
from frontend.views.confirming import posted
from portal.accounts import organisations, sign_in, tokens


@login_required
def account(request: SignedInRequest) -> HttpResponse:
    user = request.user
    form = NameForm(posted(request))
    if founded := applied(form, organisations.found_organisation, user):
        messages.success(request, f"You now act for {founded}.")
        return redirect("organisation")
    context = {
        "form": form,
        "page": page_of(request, organisations.memberships_of(user)),
        "two_factor": sign_in.has_two_factor(user),
        "verified": sign_in.is_verified(user),
    }
    return render(request, "account/account.html", context)


@login_required
@reauthentication_required  # type: ignore[untyped-decorator]
def address(request: SignedInRequest) -> Any:
    if sign_in.is_verified(request.user):
        return allauth.email(request)
    form = AddressForm(posted(request))
    if applied(form, sign_in.replace_unverified_address, request.user):
        messages.success(request, "Your address is changed.")
        return redirect("account")
    return render(request, "account/email_change.html", {"form": form, "at_once": True})


@require_POST
@login_required
def switch(request: SignedInRequest, organisation_id: UUID) -> HttpResponse:
    memberships = organisations.memberships_of(request.user)
    membership = get_object_or_404(memberships, organisation=organisation_id)
    organisations.switch(membership)
    messages.success(request, f"You now act for {membership.organisation}.")
    return redirect("home")


@never_cache
@login_required
def own_tokens(request: SignedInRequest) -> HttpResponse:
    user = request.user
    form = TokenForm(user, posted(request))
    secret = applied(form, tokens.issue_token, user)
    context = {
        "form": TokenForm(user) if secret else form,
        "secret": secret,
        "page": page_of(request, tokens.tokens_of(user)),
    }
    return render(request, "account/tokens.html", context)


@require_POST
@login_required
def revoke_token(request: SignedInRequest, token_id: UUID) -> HttpResponse:
    token = get_object_or_404(tokens.tokens_of(request.user), id=token_id)
    tokens.revoke_token(request.user, token)
    messages.success(request, f"“{token}” no longer works.")
    return redirect("tokens")


@require_safe
def reset_requested(request: HttpRequest) -> HttpResponse:
    context = {"mailed": bool(settings.MAIL_SERVER)}
    return render(request, "account/password_reset_done.html", context)
