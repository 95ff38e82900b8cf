"""How a program signs in."""

from rest_framework import exceptions
from rest_framework.authentication import TokenAuthentication

from portal.accounts.models import User
from portal.accounts.tokens import bearer_of


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        if not (user := bearer_of(key)):
            raise exceptions.AuthenticationFailed("Unknown token. Make one on your account's page.")
        return user, None
