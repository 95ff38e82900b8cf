"""A body's version, from its draft to its withdrawal, and who implements it."""

from collections.abc import Callable
from functools import partial
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.forms import Form
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from certification.conformance import survey
from certification.conformance.spreadsheet import spreadsheet
from certification.mocks.measuring import measurement_of
from certification.mocks.trials import trials_of
from frontend.downloads import download
from frontend.forms.standards import DraftForm, NoticeForm
from frontend.holders import run_command, zip_name
from frontend.views.acting import applied
from frontend.views.common import SignedInRequest, named_in_query, page_of
from frontend.views.confirming import confirm, form_page, posted
from frontend.views.specifications import tab_context
from frontend.views.standards import own_standard
from portal.accounts.models import User
from registry.services import listing
from registry.standards import catalogue, publishing
from registry.standards.models import Version

MOST_SHOWN = 10


@require_safe
def detail(request: HttpRequest, version_id: UUID) -> HttpResponse:
    version = get_object_or_404(catalogue.versions_visible_to(request.user), id=version_id)
    others = catalogue.versions_visible_to(request.user).filter(standard=version.standard)
    context = tab_context(request, "version", version) | _readiness(version)
    context |= {
        "command": run_command(version),
        "terms": publishing.terms_of(version.standard),
        "has_others": others.exclude(id=version.id).exists(),
        "certified": listing.listed().filter(version=version)[:MOST_SHOWN],
        "measurement": measurement_of(version.specification),
    }
    return render(request, "standards/version.html", context)


@never_cache
@form_page
def draft(request: SignedInRequest, standard_id: UUID) -> HttpResponse:
    standard = own_standard(request, standard_id)
    basis = named_in_query(request, "from", standard.versions.all())
    form = DraftForm(request.user, basis, posted(request), request.FILES or None)

    def save(number: str) -> Version:
        source = form.source.reading or basis
        assert source
        return publishing.draft_version(standard, source, number)

    return _draft_form(request, form, save, standard=standard, basis=basis)


@never_cache
@form_page
def redraft(request: SignedInRequest, version_id: UUID) -> HttpResponse:
    version = _own(request, version_id)
    form = DraftForm(request.user, version, posted(request), request.FILES or None)
    form.initial["number"] = version.number

    def save(number: str) -> Version:
        return publishing.redraft(version, form.source.reading, number)

    return _draft_form(
        request, form, save, standard=version.standard, basis=version, version=version
    )


@form_page
def publish(request: SignedInRequest, version_id: UUID) -> HttpResponse:
    version, form = _own(request, version_id), Form(posted(request))
    rule = partial(publishing.publish, request.user, version, request.POST.get("digest", ""))
    back, context = version.get_absolute_url(), _readiness(version)
    return confirm(request, "standards/publish.html", form, rule, back, subject=version, **context)


@form_page
def discard(request: SignedInRequest, version_id: UUID) -> HttpResponse:
    version, form = _own(request, version_id), Form(posted(request))
    rule, back = partial(publishing.discard, version), version.standard.get_absolute_url()
    return confirm(request, "standards/discard.html", form, rule, back, subject=version)


@form_page
def deprecate(request: SignedInRequest, version_id: UUID) -> HttpResponse:
    return _give_notice(request, version_id, publishing.deprecate)


@form_page
def withdraw(request: SignedInRequest, version_id: UUID) -> HttpResponse:
    return _give_notice(request, version_id, publishing.withdraw)


@require_safe
@login_required
def implementers(request: SignedInRequest, version_id: UUID) -> HttpResponse:
    version = _own(request, version_id)
    page = page_of(request, survey.latest_attempts(version))
    context = tab_context(request, "implementers", version) | {
        "page": page,
        "implementers": survey.implementers(version, page),
        "failures": survey.failures(version)[:MOST_SHOWN],
    }
    return render(request, "standards/implementers.html", context)


@require_safe
@login_required
def export(request: SignedInRequest, version_id: UUID) -> FileResponse:
    return csv_of(_own(request, version_id))


def csv_of(version: Version) -> FileResponse:
    name = zip_name(version).replace(".zip", "-implementers.csv")
    return download(spreadsheet(version), name, "text/csv; charset=utf-8")


def _own(request: SignedInRequest, version_id: UUID) -> Version:
    return get_object_or_404(catalogue.versions_of(request.user), id=version_id)


def _readiness(version: Version) -> dict[str, object]:
    specification = version.specification
    return {
        "draft": version,
        "hindrances": publishing.hindrances(specification),
        "gapped": [each for each in specification.summary["protocols"] if each["gaps"]],
        "cautions": publishing.cautions(version),
        "trial": trials_of(specification).filter(profile="").first(),
    }


def _draft_form(
    request: SignedInRequest, form: DraftForm, save: Callable[[str], Version], **context: object
) -> HttpResponse:
    if form.is_ready and (version := applied(form, save)):
        return redirect(version)
    if form.is_bound:
        form.source.keep_files()
    return render(request, "standards/draft.html", {"form": form, **context})


def _give_notice(
    request: SignedInRequest, version_id: UUID, rule: Callable[[User, Version, str], Version]
) -> HttpResponse:
    version, form = _own(request, version_id), NoticeForm(posted(request))
    template, back = f"standards/{rule.__name__}.html", version.get_absolute_url()
    context = {"subject": version, "certified": listing.listed().filter(version=version).count()}
    return confirm(request, template, form, partial(rule, request.user, version), back, **context)
