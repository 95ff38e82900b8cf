"""Every page, API route and socket, as a visitor, an outsider and each role."""

from collections import defaultdict
from ipaddress import ip_network
from uuid import uuid4

import pytest
from django.urls import get_resolver
from django.urls.resolvers import RegexPattern, URLResolver

from frontend.websockets import consumers
from tests.frontend.access.cast import ANYONE, NOBODY, assemble
from tests.frontend.access.routes import AREAS
from tests.frontend.access.visits import Browser

pytestmark = pytest.mark.usefixtures("short_auditions")

SOCKETS = URLResolver(RegexPattern(r"^/"), consumers.routes)


def routes_under(resolver, prefix=""):
    for each in resolver.url_patterns:
        route = resolver._join_route(prefix, str(each.pattern))
        if isinstance(each, URLResolver):
            yield from routes_under(each, route)
        else:
            yield route, each.callback


def admits_the_viewer(method, expected):
    """It reads what the provider reads, and sends only what a visitor may."""
    return "provider" in expected and (method in ("get", "socket") or "visitor" in expected)


def test_every_route_has_a_stated_expectation():
    stated = defaultdict(set)
    for area in AREAS.values():
        samples = defaultdict(uuid4, getattr(area, "SAMPLES", {}))
        for address, methods in area.EXPECTED.items():
            resolver = SOCKETS if "socket" in methods else get_resolver()
            route = resolver.resolve(address.format_map(samples).partition("?")[0]).route
            stated[resolver, route] |= methods.keys()

    unstated = [
        route
        for resolver in (get_resolver(), SOCKETS)
        for route, view in routes_under(resolver)
        if not stated[resolver, route]
        or getattr(view, "actions", {}).keys() - {"head"} - stated[resolver, route]
    ]
    assert not unstated, "\n".join(unstated)


@pytest.mark.parametrize("name", AREAS)
def test_each_role_is_admitted_only_where_expected(db, settings, examples, name):
    settings.ALLOWED_NETWORKS = (ip_network("127.0.0.0/8"),)
    cast = assemble(examples)
    values = AREAS[name].scene(cast)
    browsers = {role: Browser(getattr(cast, role)) for role in [*ANYONE, "viewer"]}
    exceptions = getattr(AREAS[name], "VIEWER", {})

    surprises = []
    for template, methods in AREAS[name].EXPECTED.items():
        address = template.format_map(values)
        is_page = "socket" not in methods and not address.startswith("/api/")
        unnamed = {"get": NOBODY, "post": NOBODY} if is_page else {}
        for method, expected in (unnamed | methods).items():
            admitted = {role for role in browsers if browsers[role].is_admitted(method, address)}
            if exceptions.get((method, template), admits_the_viewer(method, expected)):
                expected = expected | {"viewer"}
            if admitted != expected:
                surprises.append(f"{method} {template} admits {sorted(admitted)}")
    assert not surprises, "\n".join(surprises)
