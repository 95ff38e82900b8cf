"""Where an invitation's link leads."""

from functools import partial
from typing import Any

from allauth.account.views import SignupView
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from frontend.forms.accounts import InvitedSignupForm
from frontend.views.acting import attempt
from portal.accounts import invitations
from portal.accounts.models import Invitation, User

TEMPLATE = "organisations/invitation.html"


class InvitedSignup(SignupView):  # type: ignore[misc]
    template_name = TEMPLATE
    form_class = InvitedSignupForm
    invitation: Invitation | None = None

    def get_form_kwargs(self) -> dict[str, Any]:
        return {**super().get_form_kwargs(), "invitation": self.invitation}

    def form_valid(self, form: InvitedSignupForm) -> Any:
        try:
            return super().form_valid(form)
        except ValidationError as error:
            form.add_error(None, error)
            return self.form_invalid(form)


@never_cache
def invitation(request: HttpRequest, secret: str) -> Any:
    if not (found := invitations.invitation_with(secret)):
        return render(request, "organisations/no_invitation.html", status=404)
    goal, context = "organisation" if found.organisation else "operator", {"invitation": found}
    if not isinstance(user := request.user, User):
        options = {"invitation": found, "extra_context": context, "success_url": reverse(goal)}
        return InvitedSignup.as_view(**options)(request)
    if request.method != "POST":
        return render(request, TEMPLATE, context)
    news = (
        f"You now act for {found.organisation}." if found.organisation else "You are an operator."
    )
    accepted = attempt(request, partial(invitations.accept, user, found), news)
    return redirect(goal if accepted else request.path)
