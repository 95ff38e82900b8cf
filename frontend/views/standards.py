"""The catalogue, and a standard through all its versions."""

from functools import partial
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.forms import Form
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from frontend.forms.standards import TermsForm
from frontend.views.acting import applied
from frontend.views.common import SignedInRequest, named_in_query, page_of
from frontend.views.confirming import confirm, form_page, posted
from registry.services.listing import search
from registry.specifications.derived import changes_between
from registry.standards import catalogue, publishing
from registry.standards.models import Standard


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    query = request.GET.get("q", "").strip()
    found = catalogue.with_versions(search(catalogue.catalogued(), query), request.user)
    own = catalogue.with_versions(catalogue.standards_of(request.user), request.user)
    is_own = "mine" in request.GET
    context = {"page": page_of(request, own if is_own else found), "query": query, "is_own": is_own}
    return render(request, "standards/catalogue.html", context)


@require_safe
def detail(request: HttpRequest, standard_id: UUID) -> HttpResponse:
    standard = get_object_or_404(catalogue.standards_visible_to(request.user), id=standard_id)
    versions = catalogue.versions_visible_to(request.user).filter(standard=standard)
    context = {
        "standard": standard,
        "page": page_of(request, versions),
        "terms": publishing.terms_of(standard),
        "owned": catalogue.standards_of(request.user).filter(id=standard_id).exists(),
        "is_public": versions.exclude(published_at=None).exists(),
    }
    return render(request, "standards/standard.html", context)


@form_page
def terms(request: SignedInRequest, standard_id: UUID | None = None) -> HttpResponse:
    standard = own_standard(request, standard_id) if standard_id else None
    if not (standard or request.user.organisation.is_body):
        raise Http404

    def save(**given: Any) -> HttpResponse:
        if standard:
            return redirect(publishing.set_terms(request.user, standard, publishing.Terms(**given)))
        founded = publishing.found_standard(request.user, publishing.Terms(**given))
        return redirect("draft", founded.id)

    done: HttpResponse | None = applied(form := TermsForm(standard, posted(request)), save)
    return done or render(request, "standards/terms.html", {"form": form, "standard": standard})


@form_page
def delete(request: SignedInRequest, standard_id: UUID) -> HttpResponse:
    standard, form = own_standard(request, standard_id), Form(posted(request))
    rule, back = partial(publishing.abandon, request.user, standard), reverse("standards")
    return confirm(request, "standards/delete.html", form, rule, f"{back}?mine", subject=standard)


@require_safe
def compare(request: HttpRequest, standard_id: UUID) -> HttpResponse:
    """Without a choice, the newest version is compared with the one before it."""
    standard = get_object_or_404(catalogue.standards_visible_to(request.user), id=standard_id)
    visible = catalogue.versions_visible_to(request.user).filter(standard=standard)
    versions = list(visible.defer("specification__summary"))
    if not versions:
        return redirect(standard)
    new = named_in_query(request, "new", visible) or versions[0]
    earlier = versions[min(versions.index(new) + 1, len(versions) - 1)]
    old = named_in_query(request, "old", visible) or earlier
    context: dict[str, object] = {
        "standard": standard,
        "versions": versions,
        "old": old,
        "new": new,
    }
    try:
        changes = changes_between(old.specification, new.specification)
    except ValidationError as error:
        context["failure"] = error.messages[0]
    else:
        breaking = sum(bool(each["breaks"]) for each in changes)
        context |= {"page": page_of(request, changes, 200), "breaking": breaking}
    return render(request, "standards/compare.html", context)


def own_standard(request: SignedInRequest, standard_id: UUID) -> Standard:
    return get_object_or_404(catalogue.standards_of(request.user), id=standard_id)
