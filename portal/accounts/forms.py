from django import forms
from django.http import HttpRequest

from portal.accounts.models import User
from portal.accounts.organisations import found_organisation


class SignupForm(forms.Form):
    """What allauth adds to its own fields."""

    organisation = forms.CharField(
        max_length=100,
        help_text="The provider's name on your listings and certificates.",
        widget=forms.TextInput({"autocomplete": "organization"}),
    )
    field_order = ["organisation", "email", "password1"]

    def signup(self, request: HttpRequest, user: User) -> None:
        found_organisation(user, self.cleaned_data["organisation"])
