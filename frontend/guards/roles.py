"""Who may use a page. The API's side of this is in `frontend.api.access`."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.contrib.auth.signals import user_logged_in
from django.core.exceptions import PermissionDenied
from django.dispatch import receiver
from django.http import Http404, HttpRequest, HttpResponseBase
from django.middleware.csrf import rotate_token
from django.utils.deprecation import MiddlewareMixin
from rest_framework.permissions import SAFE_METHODS

from portal.accounts.models import User
from portal.accounts.rights import require_write

ACTING_FOR = "acting_for"

View = Callable[..., HttpResponseBase]


class RoleMiddleware(MiddlewareMixin):
    """Fixes the membership that a request acts under, and refuses a viewer's changes."""

    def process_view(self, request: HttpRequest, view: View, *_: Any) -> None:
        # A view that takes no CSRF token does not act on the session, or is the API.
        if getattr(view, "csrf_exempt", False) or not isinstance(user := request.user, User):
            return
        user.acting_as = user.membership
        acting_for = str(user.organisation.id)
        has_switched = request.session.get(ACTING_FOR, acting_for) != acting_for
        if request.method in SAFE_METHODS:
            if has_switched:
                request.session[ACTING_FOR] = acting_for
                rotate_token(request)  # so that forms still open in other tabs expire
        elif not getattr(view, "any_role", False):
            require_write(user)
            if has_switched:
                raise PermissionDenied(
                    f"You now act for {user.organisation}, and that form was for another "
                    "organisation. Nothing was changed."
                )


@receiver(user_logged_in)
def _note_organisation(request: HttpRequest, user: User, **_: Any) -> None:
    request.session[ACTING_FOR] = str(user.organisation.id)


def any_role(view: View) -> View:
    """For a page that changes nothing of the organisation's, so that a viewer may post to it."""
    view.any_role = True  # type: ignore[attr-defined]
    return view


def operator_only(view: View) -> View:
    @wraps(view)
    def guarded(request: Any, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not request.user.is_operator:
            raise Http404
        return view(request, *args, **kwargs)

    return any_role(login_required(guarded))
