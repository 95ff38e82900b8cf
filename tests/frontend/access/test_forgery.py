"""No route acts on a session for a request that another site could have made a browser send."""

from collections import defaultdict
from uuid import uuid4

import pytest
from django.http import HttpResponseForbidden
from django.test import Client
from django.urls import get_resolver

from tests.actors.members import an_operator
from tests.frontend.access.routes import AREAS
from tests.frontend.access.test_walk import routes_under

# Each is admitted by a secret in its address or its message, or does nothing.
WITHOUT_SESSION = {"endpoint", "proxy", "adapter", "serve", "not_found"}
TOKEN = "a" * 32


def writes():
    """The access walk makes sure that these are all."""
    for area in AREAS.values():
        samples = defaultdict(uuid4, getattr(area, "SAMPLES", {}))
        for template, methods in area.EXPECTED.items():
            address = template.format_map(samples)
            if "socket" not in methods:
                for method in sorted({"post", *methods} - {"get"}):
                    yield method, address, get_resolver().resolve(address.partition("?")[0]).func


def is_exempt(view):
    """The API's views check for themselves."""
    return getattr(view, "csrf_exempt", False) and not hasattr(view, "cls")


def test_only_the_endpoints_for_programs_take_no_token():
    exempt = {view.__name__ for _, view in routes_under(get_resolver()) if is_exempt(view)}
    assert exempt == WITHOUT_SESSION


@pytest.fixture
def browser(db, settings):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(an_operator())
    browser.cookies[settings.CSRF_COOKIE_NAME] = TOKEN
    settings.CSRF_FAILURE_VIEW = f"{__name__}.refuse"
    return browser


def refuse(_request, reason):
    return HttpResponseForbidden(f"CSRF Failed: {reason}")


def test_every_writing_route_refuses_a_request_without_the_token(browser):
    answers = {
        (method, address): getattr(browser, method)(address)
        for method, address, view in writes()
        if not is_exempt(view)
    }
    admitted = [key for key, each in answers.items() if b"CSRF Failed" not in each.content]
    assert admitted == [("post", "/api/v1/verification/")]  # it knows no user, and changes nothing


@pytest.mark.parametrize("address", ["/accounts/tokens/", "/api/v1/tokens/"])
def test_the_token_counts_only_from_the_portals_own_origin(browser, address):
    def is_refused(origin):
        answer = browser.post(address, headers={"Origin": origin, "X-CSRFToken": TOKEN})
        return b"CSRF Failed" in answer.content

    assert [is_refused(f"http://{e}") for e in ("testserver", "other.example")] == [False, True]
