"""Limits on incoming requests and sockets, answered with 429 and Retry-After."""

import secrets
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from typing import Any

from allauth.account.signals import authentication_step_completed, password_changed, user_signed_up
from asgiref.sync import sync_to_async
from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import Resolver404, resolve, reverse
from rest_framework.permissions import SAFE_METHODS

from frontend.middleware import Application, View
from portal.accounts.allowances import Allowance, client_at, forgive, wait_for
from portal.accounts.models import User
from portal.accounts.tokens import bearer_of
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
        spent = []
        for allowance in _allowances(request):
            if seconds := wait_for(allowance):
                return _refusal(request, seconds)
            spent.append(allowance)
        response = get_response(request)
        # A guess is counted before it is judged, so that many at once gain nothing.
        if user := getattr(request, "proved_identity", None):
            for allowance in spent:
                if allowance.limit == "guess":
                    forgive(allowance)
            _remember_browser(response, user.email)
        return response

    return respond


@receiver([authentication_step_completed, password_changed, user_signed_up])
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


def _allowances(request: HttpRequest) -> Iterator[Allowance]:
    # The server has set this from a forwarding header only if a named proxy sent it.
    address = client_at(request.META.get("REMOTE_ADDR", ""))
    client = _user_of(request) or address
    if request.method in SAFE_METHODS or request.path_info.startswith("/uddi/inquiry"):
        yield Allowance("read", client)
        return
    yield Allowance("write", client)
    if request.content_type == "multipart/form-data":
        yield Allowance("upload", client)
    page = _page_of(request)
    if page in ENTRANCES:
        yield Allowance(ENTRANCES[page], address)
    if page == "account_login":
        login = request.POST.get("login", "").strip()
        browser = request.get_signed_cookie(KNOWN_BROWSER, "", _salt(login), KNOWN_FOR)
        yield Allowance("guess", f"password in {browser}" if browser else f"password of {login}")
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


def _user_of(request: HttpRequest) -> str:
    """Only a token that is good names a client, or each made-up one would get an allowance."""
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    by_token = scheme.lower() == "bearer" and request.path_info.startswith("/api/")
    user = bearer_of(secret.strip()) if by_token else request.user
    return f"user {user.pk}" if user and user.is_authenticated else ""


def _page_of(request: HttpRequest) -> str:
    with suppress(Resolver404):
        return resolve(request.path_info).view_name
    return ""


def _refusal(request: HttpRequest, seconds: int) -> HttpResponse:
    detail, kind = f"Too many requests. Try again in {seconds} s.", "text/plain"
    response: HttpResponse
    if request.path_info.startswith("/api/"):
        response = JsonResponse({"detail": detail}, status=429)
    elif "text/html" in request.headers.get("Accept", ""):
        context = {"seconds": seconds, "minutes": -(-seconds // 60)}
        response = render(request, "429.html", context, status=429)
    else:
        response = HttpResponse(detail, kind, status=429)
    response["Retry-After"] = seconds
    return response
