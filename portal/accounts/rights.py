"""What a role and a token allow. Each check raises `PermissionDenied` with the reason."""

from django.core.exceptions import PermissionDenied

from portal.accounts.models import Scope, User

ORDINARY_SCOPES = tuple(each for each in Scope if each != Scope.OPERATOR)


def require_admin(user: User) -> None:
    if not user.membership.is_admin:
        raise PermissionDenied(f"Only an admin of {user.organisation} may do that.")


def require_operator(user: User) -> None:
    if not user.is_operator:
        raise PermissionDenied("Only the portal's operator may do that.")


def require_write(user: User, scope: Scope | None = None) -> None:
    require_scope(user, scope)
    if not user.membership.may_write:
        raise PermissionDenied(
            f"You are a viewer in {user.organisation}, and can change nothing there. "
            "One of its admins can give you another role."
        )


def require_scope(user: User, scope: Scope | None) -> None:
    """A change that names no scope takes them all, so forgetting one opens nothing."""
    for needed in [scope] if scope else ORDINARY_SCOPES:
        if user.token and needed not in user.token.scopes:
            raise PermissionDenied(
                f"This token lacks the scope '{needed}'. Make another on your account's page."
            )
