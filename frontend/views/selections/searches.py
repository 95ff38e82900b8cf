"""The pages of a search, which are also those of an application's component."""

from functools import partial
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.db.models import Count, Q
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from certification.selections import adapters, searching, standing
from certification.selections.access import searches_of, unsearchable
from certification.selections.models import Search
from frontend.downloads import download
from frontend.forms.selections import WishesForm
from frontend.forms.source import SourceForm
from frontend.views.acting import attempt, or_back
from frontend.views.common import SignedInRequest, page_of
from frontend.views.confirming import form_page, posted

# The title of each part of the page, and the states that it holds.
PARTS = {
    "Suitable": ("suitable", "matched", "down"),
    "Undecided": ("testing", "untested", "unverified", "outdated"),
    "Fell out": ("unsuitable",),
}


@require_safe
@login_required
def overview(request: SignedInRequest) -> HttpResponse:
    rows = searches_of(request.user).filter(application=None).order_by("-created_at", "id")
    passed = Count("candidates", filter=Q(candidates__verdict="passed"))
    page = page_of(request, rows.annotate(ranked=Count("candidates"), passed=passed))
    return render(request, "selections/searches.html", {"page": page})


@form_page
def new(request: SignedInRequest) -> HttpResponse:
    user, data = request.user, posted(request)
    source = SourceForm(user, None, data, request.FILES or None)
    form = WishesForm(user, None, data, request.FILES or None)
    if all([source.is_valid(), form.is_valid()]) and source.reading and not source.is_held_up:
        try:
            test = form.cleaned_data["test"]
            return redirect(searching.start(user, source.reading, form.wishes, test))
        except ValidationError as error:
            form.add_error(None, error.messages)
    if data is not None:
        source.keep_files()
        form.keep_file()
    return render(request, "selections/form.html", {"form": form, "source": source})


@form_page
def edit(request: SignedInRequest, search_id: UUID) -> HttpResponse:
    search = get_object_or_404(searches_of(request.user), id=search_id, application=None)
    form = WishesForm(request.user, search, posted(request), request.FILES or None)
    if form.is_valid():
        try:
            searching.change(search, request.user, form.wishes, form.cleaned_data["test"])
            return redirect(search)
        except ValidationError as error:
            form.add_error(None, error.messages)
    form.keep_file()
    return render(request, "selections/form.html", {"form": form, "search": search})


@require_safe
@login_required
def detail(request: SignedInRequest, search_id: UUID) -> HttpResponse:
    search = _own(request, search_id)
    found = standing.standings_in(search)
    parts = [(title, [e for e in found if e.state in states]) for title, states in PARTS.items()]
    context = {"search": search, "parts": parts if found else []}
    context["private"] = unsearchable(search.organisation)
    return render(request, "selections/search.html", context)


@require_POST
@login_required
def repeat(request: SignedInRequest, search_id: UUID) -> HttpResponse:
    search = _own(request, search_id)
    attempt(request, partial(searching.repeat, search, request.user), "The registry was searched.")
    return redirect(search)


@require_POST
@login_required
def look_up(request: SignedInRequest, search_id: UUID) -> HttpResponse:
    search = _own(request, search_id)
    if found := standing.best(search):
        messages.success(request, f"{found.service} is the best suitable service that is up now.")
    else:
        messages.warning(request, standing.NONE_UP)
    return redirect(search)


@require_POST
@login_required
def delete(request: SignedInRequest, search_id: UUID) -> HttpResponse:
    attempt(request, partial(searching.delete, _own(request, search_id)), "The search was deleted.")
    return redirect("selections")


@require_safe
@login_required
def suite(request: SignedInRequest, search_id: UUID) -> HttpResponseBase:
    search = _own(request, search_id)
    name = "exhaustive.suite.yaml"
    return or_back(request, lambda: download(adapters.exhaustive_suite(search), name), search)


def _own(request: SignedInRequest, search_id: UUID) -> Search:
    return get_object_or_404(searches_of(request.user), id=search_id)
