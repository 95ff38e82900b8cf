"""Limits on incoming requests and sockets, answered with 429 and Retry-After."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import timedelta
from typing import Any

from allauth.account.signals import (
    authentication_step_completed,
    password_changed,
    password_reset,
    user_signed_up,
)
from asgiref.sync import sync_to_async
from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import Resolver404, resolve, reverse
from rest_framework.permissions import SAFE_METHODS

from frontend.guards.middleware import Application, View, is_for_api
from portal.accounts.allowances import Allowance, client_at, forgive, wait_for
from portal.accounts.models import User
from portal.accounts.tokens import bearer_of
from portal.sandbox.turns import WAIT_SECONDS, asked_by
from registry.services.proxies import is_from_a_run

# Hosted mocks and the recording proxy are called as fast as a run can, and bound their own callers.
UNLIMITED = ("/healthz", "/mocks/", "/recording-proxy/")
ENTRANCES = {
    "account_login": "sign_in",
    "mfa_authenticate": "sign_in",
    "account_signup": "sign_up",
    "invitation": "sign_up",
    "account_reset_password": "reset",
    "account_reset_password_from_key": "reset",
}
PROOFS_OF_IDENTITY = ("account_reauthenticate", "mfa_reauthenticate", "account_change_password")
INVITING = ("members", "api:invitation-list")
KNOWN_BROWSER, KNOWN_FOR = "audition_browser", timedelta(days=365)


def limit_requests(get_response: View) -> View:
    def respond(request: HttpRequest) -> HttpResponse:
        if request.path_info.startswith(UNLIMITED) or _is_look_up_in_a_run(request):
            return get_response(request)
        spent, client = [], client_of(request, lambda: request.user.pk)
        for allowance in _allowances(request, client):
            if seconds := wait_for(allowance):
                return refusal(request, seconds)
            spent.append(allowance)
        with asked_by(client) as asker:
            response = get_response(request)
        # The view has shown the refusal beside what was typed. A program goes by the status.
        if asker.was_turned_away and response.status_code == 400:
            response.status_code, response["Retry-After"] = 429, WAIT_SECONDS
        # A guess is counted before it is judged, so that many at once gain nothing.
        if user := getattr(request, "proved_identity", None):
            for allowance in spent:
                if allowance.limit in ("guess", "guess_anywhere"):
                    forgive(allowance)
            _remember_browser(response, user.email)
        return response

    return respond


@receiver([authentication_step_completed, password_changed, password_reset, user_signed_up])
def note_proof(request: HttpRequest, user: User, **_: Any) -> None:
    """Hears from allauth that a password or code was right, or has just been chosen."""
    request.proved_identity = user  # type: ignore[attr-defined]


def limit_sockets(application: Application) -> Application:
    async def limited(scope: Any, receive: Any, send: Any) -> None:
        allowance = Allowance("socket", client_at((scope.get("client") or [""])[0]))
        if not (seconds := await sync_to_async(wait_for, thread_sensitive=False)(allowance)):
            await application(scope, receive, send)
            return
        await receive()
        headers = [(b"retry-after", str(seconds).encode())]
        await send({"type": "websocket.http.response.start", "status": 429, "headers": headers})
        await send({"type": "websocket.http.response.body", "body": b""})

    return limited


def address_of(request: HttpRequest) -> str:
    """The server has set this from a forwarding header only if a named proxy sent it."""
    return client_at(request.META.get("REMOTE_ADDR", ""))


def client_of(request: HttpRequest, signed_in: Callable[[], object]) -> str:
    """Only a token that is good names a client, or each made-up one would get an allowance."""
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    by_token = scheme.lower() == "bearer" and is_for_api(request)
    user_id = getattr(bearer_of(secret.strip()), "pk", None) if by_token else signed_in()
    return f"user {user_id}" if user_id else address_of(request)


def _allowances(request: HttpRequest, client: str) -> Iterator[Allowance]:
    """Uploads are counted earlier, by `frontend.guards.admission`."""
    address = address_of(request)
    if request.method in SAFE_METHODS or request.path_info.startswith("/uddi/inquiry"):
        yield Allowance("read", client)
        return
    yield Allowance("write", client)
    page = _page_of(request)
    if page in ENTRANCES:
        yield Allowance(ENTRANCES[page], address)
    if page == "account_login":
        login = request.POST.get("login", "").strip()
        browser = request.get_signed_cookie(KNOWN_BROWSER, "", _salt(login), KNOWN_FOR)
        yield Allowance("guess", f"password from {browser or address} of {login}")
        if not browser:
            yield Allowance("guess_anywhere", login)
    elif page == "mfa_authenticate":
        pending = request.session.get("account_login") or {}
        yield Allowance("guess", f"code of {pending.get('user_pk') or address}")
    elif page in PROOFS_OF_IDENTITY:
        yield Allowance("guess", f"{page} of {client}")
    elif page == "account_reset_password":
        yield Allowance("mailbox", request.POST.get("email", ""))
    elif page == "account_email":
        yield Allowance("mailbox", client)
    elif page in INVITING:
        yield Allowance("invite", client)


def _remember_browser(response: HttpResponse, login: str) -> None:
    """Its guesses are counted apart, so that a stranger's cannot lock the owner out."""
    response.set_signed_cookie(
        KNOWN_BROWSER,
        secrets.token_hex(16),
        _salt(login),
        max_age=KNOWN_FOR,
        secure=settings.SESSION_COOKIE_SECURE,
        path=reverse("account_login"),
        httponly=True,
        samesite="Lax",
    )


def _salt(login: str) -> str:
    return login.strip().lower()


def _is_look_up_in_a_run(request: HttpRequest) -> bool:
    """A run sets the pace of these, and a refusal would be taken for the service's fault."""
    if request.path_info.startswith("/api/v1/services/") and request.method in SAFE_METHODS:
        return is_from_a_run(request.headers.get("Authorization", ""))
    if request.path_info not in ("/uddi/inquiry", "/uddi/security"):
        return False
    with suppress(RequestDataTooBig):
        return is_from_a_run(request.body.decode("latin-1"))
    return False


def _page_of(request: HttpRequest) -> str:
    with suppress(Resolver404):
        return resolve(request.path_info).view_name
    return ""


def refusal(request: HttpRequest, seconds: int) -> HttpResponse:
    detail, kind = f"Too many requests. Try again in {seconds} s.", "text/plain"
    response: HttpResponse
    if is_for_api(request):
        response = JsonResponse({"detail": detail}, status=429)
    elif "text/html" in request.headers.get("Accept", ""):
        context = {"seconds": seconds, "minutes": -(-seconds // 60)}
        response = render(request, "429.html", context, status=429)
    else:
        response = HttpResponse(detail, kind, status=429)
    response["Retry-After"] = seconds
    return response
