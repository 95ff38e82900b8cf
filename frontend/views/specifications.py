"""A specification's pages, for whoever may read it."""

from functools import partial

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe

from certification.outlines.keeping import messages_of
from frontend.holders import (
    Holder,
    address_of,
    archive_of,
    entry_of,
    exported,
    for_readers,
    is_editable,
    lint_of,
    may_download,
    owns_files,
    version_in,
    warnings_for,
)
from frontend.views.acting import or_back
from frontend.views.common import page_of
from registry.specifications.derived import depiction_of

ROWS_A_PAGE = 50


@require_safe
@for_readers
def overview(request: HttpRequest, holder: Holder) -> HttpResponse:
    query = request.GET.get("q", "").strip()
    page = page_of(request, holder.specification.operations(query), ROWS_A_PAGE)
    return render_tab(request, "operations", holder, query=query, page=page)


@require_safe
@for_readers
def requirements(request: HttpRequest, holder: Holder) -> HttpResponse:
    specification, profile = holder.specification, request.GET.get("profile", "")
    untested = specification.untested()
    shown = untested if "untested" in request.GET else specification.requirements(profile)
    page = page_of(request, shown, ROWS_A_PAGE)
    return render_tab(request, "requirements", holder, page=page, untested=untested)


@require_safe
@for_readers
def warnings(request: HttpRequest, holder: Holder) -> HttpResponse:
    page = page_of(request, warnings_for(request.user, holder), ROWS_A_PAGE)
    return render_tab(request, "warnings", holder, page=page)


@require_safe
@for_readers
def operation(request: HttpRequest, holder: Holder, number: int) -> HttpResponse:
    entry = entry_of(holder, "operations", number)
    try:
        found = {"outline": messages_of(holder.specification, entry)}
    except ValidationError as error:
        return render_tab(request, "operation", holder, operation=entry, failure=error.messages[0])
    return render_tab(request, "operation", holder, operation=entry, **found)


@require_safe
@for_readers
def protocol(request: HttpRequest, holder: Holder, number: int = 1) -> HttpResponse:
    if number == 1 and not holder.specification.summary["protocols"]:
        return render_tab(request, "protocol", holder)
    entry = entry_of(holder, "protocols", number)
    found: dict[str, object] = {"protocol": entry, "lint": lint_of(holder, entry)}
    try:
        found["depiction"] = depiction = depiction_of(holder.specification, number)
        found["page"] = page_of(request, depiction["transitions"], 2 * ROWS_A_PAGE)
    except ValidationError as error:
        found["failure"] = error.messages[0]
    return render_tab(request, "protocol", holder, **found)


@require_safe
@for_readers
def suites(request: HttpRequest, holder: Holder) -> HttpResponse:
    found = holder.specification.summary["suites"]
    cases = [case | {"suite": suite} for suite in found for case in suite["cases"]]
    return render_tab(request, "suites", holder, page=page_of(request, cases, 2 * ROWS_A_PAGE))


@require_safe
@for_readers
def export(
    request: HttpRequest, holder: Holder, part: str, number: int, form: str
) -> HttpResponseBase:
    respond = partial(exported, request.user, holder, part, number, form)
    return or_back(request, respond, address_of(holder, "specification"))


@require_safe
@for_readers
def files(request: HttpRequest, holder: Holder) -> HttpResponseBase:
    respond = partial(archive_of, request.user, holder)
    return or_back(request, respond, address_of(holder, "specification"))


def render_tab(request: HttpRequest, name: str, holder: Holder, **context: object) -> HttpResponse:
    return render(
        request, f"specifications/{name}.html", tab_context(request, name, holder) | context
    )


def tab_context(request: HttpRequest, name: str, holder: Holder) -> dict[str, object]:
    shown, owned = warnings_for(request.user, holder), owns_files(request.user, holder)
    may_write = owned and request.user.is_authenticated and request.user.membership.may_write
    version = version_in(holder)
    return {
        "holder": holder,
        "version": version,
        "service": None if holder is version else holder,
        "title": version or holder.specification,
        "summary": holder.specification.summary | {"warnings": shown},
        "tab": name,
        "owned": owned,
        "editable": may_write and is_editable(holder),
        "may_download": may_download(request.user, holder),
    }
