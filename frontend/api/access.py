"""How a program signs in.

Role and scope are checked here, and not as a permission, which any view could replace.
"""

from typing import Any

from django.contrib.auth.models import AnonymousUser
from drf_spectacular.authentication import SessionScheme
from rest_framework import authentication, exceptions
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from portal.accounts.models import Scope, User
from portal.accounts.rights import require_scope, require_write
from portal.accounts.tokens import bearer_of
from registry.services.proxies import PREFIX, holder_of, under_audition


class BearerAuthentication(authentication.TokenAuthentication):
    keyword = "Bearer"

    def authenticate(self, request: Request) -> tuple[Any, Any] | None:
        found = super().authenticate(request)
        return _admitted(found[0], request) if found and found[0].is_authenticated else found

    def authenticate_credentials(self, key: str) -> tuple[Any, Any]:
        """An audition credential signs nobody in. `auth` is then the service under audition."""
        if key.startswith(PREFIX) and (holder := holder_of(key)):
            return AnonymousUser(), under_audition(holder)
        if not (user := bearer_of(key)):
            raise exceptions.AuthenticationFailed(
                "This token is unknown, expired or revoked. Make one on your account's page."
            )
        return user, None


class SessionAuthentication(authentication.SessionAuthentication):
    def authenticate(self, request: Request) -> tuple[User, None] | None:
        found = super().authenticate(request)
        return _admitted(found[0], request) if found else None


class SessionDescription(SessionScheme):  # type: ignore[no-untyped-call]
    target_class = "frontend.api.access.SessionAuthentication"


class IsOperator(BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        if isinstance(request.user, User) and not request.user.is_operator:
            raise exceptions.NotFound
        return request.user.is_authenticated


OPERATOR = [IsOperator]


def _admitted(user: User, request: Request) -> tuple[User, None]:
    user.acting_as = user.membership
    if request.method not in SAFE_METHODS:
        view = (request.parser_context or {}).get("view")
        scope = getattr(view, "scope", None)
        any_role = scope == Scope.OPERATOR or getattr(view, "any_role", False)
        (require_scope if any_role else require_write)(user, scope)
    return user, None
