"""A service's dependencies and proxies, and the directory's dependency graph."""

from functools import partial
from uuid import UUID

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.safestring import mark_safe
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from certification.proxies import dependencies, routing
from certification.proxies.graph import graph_of
from frontend.views.acting import applied, attempt
from frontend.views.common import SignedInRequest, owned, page_of
from frontend.views.confirming import form_page, posted
from registry.services import proxies
from registry.services.models import Service

GRAPH_SIZE = 60


class DependencyForm(forms.Form):
    dependency = forms.CharField(
        label="Name another",
        max_length=200,
        help_text="The name or id of a listed service, or of a published specification.",
    )


@never_cache
@form_page
def overview(request: SignedInRequest, service_id: UUID) -> HttpResponse:
    service, form = owned(request, service_id), DependencyForm(posted(request))
    if applied(form, dependencies.name_dependency, service):
        messages.success(request, "It is named, and has a proxy from the next run on.")
        return redirect(request.path)
    return _page(request, service, form)


@require_POST
@login_required
def remove(request: SignedInRequest, service_id: UUID, target_id: UUID) -> HttpResponse:
    link = link_to(owned(request, service_id), target_id)
    attempt(request, partial(dependencies.remove_dependency, link), f"{link.name} is removed.")
    return redirect("dependencies", service_id)


@require_POST
@login_required
def stub(request: SignedInRequest, service_id: UUID, target_id: UUID) -> HttpResponse:
    link = link_to(owned(request, service_id), target_id)
    dependencies.set_stubbed(link, request.POST.get("stubbed") == "true")
    messages.success(request, "That holds from the next run on.")
    return redirect("dependencies", service_id)


@never_cache
@require_POST
@login_required
def issue_credential(request: SignedInRequest, service_id: UUID) -> HttpResponse:
    service = owned(request, service_id)
    secret = proxies.issue_credential(service, request.user)
    return _page(request, service, DependencyForm(), secret)


@require_POST
@login_required
def revoke_credential(request: SignedInRequest, service_id: UUID) -> HttpResponse:
    proxies.revoke_credential(owned(request, service_id), request.user)
    messages.success(request, "The audition credential is revoked.")
    return redirect("dependencies", service_id)


@require_POST
@login_required
def consent(request: SignedInRequest, service_id: UUID) -> HttpResponse:
    is_given = request.POST.get("allowed") == "true"
    routing.set_consent(owned(request, service_id), request.user, is_given)
    messages.success(request, f"Forwarded calls are {'accepted' if is_given else 'refused'}.")
    return redirect("dependencies", service_id)


@require_safe
def graph(request: HttpRequest) -> HttpResponse:
    page = page_of(request, dependencies.public_dependencies(), GRAPH_SIZE)
    picture = mark_safe(graph_of(list(page))) if page else ""  # written by lxml
    return render(request, "proxies/graph.html", {"page": page, "picture": picture})


def link_to(service: Service, target_id: UUID) -> dependencies.Link:
    for link in dependencies.links_of(service):
        if link.target and link.target.id == target_id:
            return link
    raise Http404


def _page(
    request: SignedInRequest, service: Service, form: DependencyForm, secret: str = ""
) -> HttpResponse:
    context = {
        "service": service,
        "links": dependencies.links_of(service),
        "form": form,
        "secret": secret,
        "has_consent": routing.has_consent(service),
        "has_test_endpoint": routing.has_test_endpoint(service),
    }
    return render(request, "proxies/overview.html", context)
