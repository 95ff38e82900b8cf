"""People in other roles than that of a founder."""

from rest_framework.test import APIClient

from portal.accounts.models import Role, User
from portal.accounts.tokens import issue_token
from tests.actors.providers import provider


def colleague(of, role=Role.MEMBER):
    user = User.objects.create(email=f"{role}.of.{of.email}")
    user.memberships.create(organisation=of.organisation, role=role)
    return user


def an_operator():
    user = provider("Operator")
    user.is_operator = True
    user.save()
    return user


def api_of(user, scopes=None):
    token = issue_token(user, "Tests", scopes)
    return APIClient(enforce_csrf_checks=True, HTTP_AUTHORIZATION=f"Bearer {token}")
