"""The main menu, and the links that filter a list."""

from dataclasses import dataclass
from typing import Any

from django import template
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import urlencode

from portal.accounts.models import User

register = template.Library()


@dataclass(frozen=True)
class Link:
    label: str
    route: str
    also_under: tuple[str, ...] = ()  # paths that belong to it, beside its own

    @property
    def url(self) -> str:
        return reverse(self.route)


HOME = Link("Home", "home")
DIRECTORY = Link("Directory", "directory")
PUBLIC = [
    DIRECTORY,
    Link("Standards", "standards", ("/versions/",)),
    Link("Check a certificate", "verify"),
]
SERVICES = Link("My services", "dashboard", ("/runs/", "/suites/", "/assertions/", "/recordings/"))
PROVIDING = [SERVICES, Link("Processes", "processes")]
SUBSCRIBING = [
    Link("Find a service", "selections", ("/applications/",)),
    Link("Contracts", "contracts", ("/checks/",)),
    Link("Alerts", "alerts"),
]
CERTIFICATES = Link("Certificates", "certificates")
CERTIFYING = [Link("Reviews", "reviews"), CERTIFICATES, Link("Library", "library")]
MANAGING = [Link("Organisation", "organisation"), Link("Usage", "usage")]
OPERATOR = Link("Operator", "operator")


@register.simple_tag(takes_context=True)
def menu(context: Any) -> dict[str, Any]:
    """The page of a server error has neither a user nor a request."""
    user, request = context.get("user"), context.get("request")
    groups = _groups(user) if isinstance(user, User) else {"": PUBLIC}
    path = request.path if request else ""
    links = [link for group in groups.values() for link in group if link != HOME]
    current = next((e for e in links if path.startswith((e.url, *e.also_under))), None)
    service = context.get("service") or getattr(context.get("run"), "service", None)
    if current == SERVICES and service and service.provider_id != user.organisation.id:
        current = DIRECTORY
    return {"groups": groups.items(), "current": HOME if path == "/" else current}


def _groups(user: User) -> dict[str, list[Link]]:
    own = user.organisation
    overseeing = [CERTIFICATES] if own.is_body or user.is_operator else []
    groups = {
        "": [HOME, *PUBLIC],
        "Certify": CERTIFYING if own.is_certifier else overseeing,
        "Provide": PROVIDING,
        "Subscribe": SUBSCRIBING,
        "Manage": [*MANAGING, OPERATOR] if user.is_operator else MANAGING,
    }
    return {title: links for title, links in groups.items() if links}


@register.simple_tag
def icon(name: str) -> str:
    address = f"{static('frontend/icons.svg')}#{name}"
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}"/></svg>', address)


@register.simple_tag(takes_context=True)
def pills(context: Any, name: str, choices: list[tuple[str, str]]) -> list[tuple[str, str, bool]]:
    """Each choice's label and address, and whether it is chosen. The other filters are kept."""
    request = context["request"]
    chosen = asked if (asked := request.GET.get(name)) in dict(choices) else None
    others = {key: value for key, value in request.GET.items() if key not in (name, "page")}
    links = [("All", others, None), *((label, others | {name: k}, k) for k, label in choices)]
    return [
        (label, f"{request.path}?{urlencode(query)}".removesuffix("?"), key == chosen)
        for label, query, key in links
    ]
