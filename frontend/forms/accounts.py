"""Forms about accounts and organisations. The rules that they feed do the deeper checks."""

from typing import Any

from allauth.account.adapter import get_adapter
from allauth.account.forms import SignupForm
from django import forms
from django.db import transaction
from django.http import HttpRequest

from portal.accounts import invitations, tokens
from portal.accounts.models import Capacity, Invitation, Role, Scope, User

ROLES = [
    (Role.MEMBER, "Member: does the work"),
    (Role.ADMIN, "Admin: also manages members"),
    (Role.VIEWER, "Viewer: reads only"),
]


class NameForm(forms.Form):
    name = forms.CharField(max_length=100)


class DeletionForm(forms.Form):
    name = forms.CharField(
        label="To confirm, type the organisation's name",
        widget=forms.TextInput({"autocomplete": "off"}),
    )


class AddressForm(forms.Form):
    email = forms.EmailField(max_length=254)


class DomainForm(forms.Form):
    domain = forms.CharField(max_length=253, widget=forms.TextInput({"placeholder": "example.org"}))


class CapacityForm(forms.Form):
    capacity = forms.ChoiceField(
        label="Act as", choices=[(each.value, each.label.capitalize()) for each in Capacity]
    )
    reason = forms.CharField(
        label="Why",
        max_length=2000,
        widget=forms.Textarea({"rows": 3}),
        help_text="The operator reads this. Say who you are, and what you will publish or certify.",
    )


class ReasonForm(forms.Form):
    reason = forms.CharField(max_length=2000)


class RoleForm(forms.Form):
    role = forms.ChoiceField(choices=ROLES)


class InvitationForm(RoleForm):
    email = forms.EmailField(
        max_length=254,
        required=False,
        help_text="Leave it empty for a link that anyone can accept, once.",
    )
    field_order = ["email", "role"]


class TokenForm(forms.Form):
    name = forms.CharField(
        max_length=100, help_text="What will use it, such as “Release pipeline”."
    )
    days = forms.IntegerField(
        label="Days until it expires",
        min_value=1,
        max_value=tokens.MOST_DAYS,
        initial=tokens.USUAL_DAYS,
    )
    scopes = forms.MultipleChoiceField(required=False, initial=[Scope.SERVICES])

    def __init__(self, user: User, data: Any = None) -> None:
        super().__init__(data)
        offered = [each for each in tokens.scopes_open_to(user) if each != Scope.READ]
        self.fields["scopes"].widget = forms.CheckboxSelectMultiple()
        self.fields["scopes"].choices = [(each.value, each.label) for each in offered]  # type: ignore[attr-defined]


class InvitedSignupForm(SignupForm):  # type: ignore[misc]
    """Joins an organisation instead of founding one."""

    def __init__(self, *args: Any, invitation: Invitation, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.invitation = invitation
        if invitation.organisation:
            del self.fields["organisation"]
        else:
            self.fields["organisation"].help_text = "Who runs this portal."
        if invitation.email:
            self.fields["email"].disabled, self.initial["email"] = True, invitation.email

    @transaction.atomic
    def save(self, request: HttpRequest) -> Any:
        if not self.invitation.organisation:
            # The operator must get in even when it is the mail server that needs mending.
            get_adapter().stash_verified_email(request, self.cleaned_data["email"])
        return super().save(request)

    def signup(self, request: HttpRequest, user: User) -> None:
        invitations.accept(user, self.invitation)
        if not self.invitation.organisation:
            super().signup(request, user)
