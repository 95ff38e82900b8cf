"""The repository of cases."""

from functools import partial
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.forms import Form, ModelMultipleChoiceField
from django.http import FileResponse, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect

from certification.engine.processes.cases.model import TYPES
from certification.processes import access, repository, testing
from certification.processes.models import Case, Process, ProcessJob, ProcessVersion
from frontend.downloads import download
from frontend.forms.processes import NEW_CASE, CaseForm, GenerateForm
from frontend.views.acting import applied, attempt
from frontend.views.common import SignedInRequest, page_of
from frontend.views.confirming import form_page, posted
from frontend.views.processes.common import answered, button, given, page, render_tab, version_of
from registry.descriptions.wording import count

PAGE_SIZE = 50


@page
def cases(request: SignedInRequest, version_id: UUID) -> HttpResponse:
    version = version_of(request, version_id)
    rows = repository.with_status(version.process.cases.defer("text"), version)
    types = {str(number): name for number, name in TYPES.items()}
    if (kind := request.GET.get("type", "")) in types:
        rows = rows.filter(type=kind)
    left_out = ["through", *["changes"] * (version.changes is None)]
    context = {
        "page": page_of(request, rows, PAGE_SIZE),
        "total": version.process.cases.count(),
        "aims": {key: label for key, label in testing.AIMS.items() if key not in left_out},
    }
    return render_tab(request, "cases", version, "cases", types=types, kind=kind, **context)


@button
def generate(request: SignedInRequest, version_id: UUID) -> HttpResponseBase:
    version = version_of(request, version_id)

    def rule() -> ProcessJob:
        return testing.generate(version, request.user, **given(GenerateForm(version, request.POST)))

    return answered(request, rule, "process_cases", version.id)


@button
def run(request: SignedInRequest, version_id: UUID) -> HttpResponseBase:
    version, which = version_of(request, version_id), request.POST.get("which")

    def rule() -> ProcessJob:
        ids = [each.id for each in _ticked(request, version)] if which == "ticked" else []
        return testing.run(version, request.user, ids, touched=which == "touched")

    return answered(request, rule, "process_cases", version.id)


@button
def delete(request: SignedInRequest, version_id: UUID) -> HttpResponse:
    version = version_of(request, version_id)
    attempt(
        request, lambda: repository.delete(version.process, _ticked(request, version)), "Deleted."
    )
    return redirect("process_cases", version.id)


@button
def accept(request: SignedInRequest, version_id: UUID, case_id: UUID) -> HttpResponse:
    version = version_of(request, version_id)
    case = get_object_or_404(version.process.cases, id=case_id)
    rule = partial(repository.accept, case, request.user, version)
    attempt(request, rule, f"This case now expects what version {version.number} does.")
    return redirect(case)


@button
def import_cases(request: SignedInRequest, version_id: UUID) -> HttpResponseBase:
    version = version_of(request, version_id)

    def rule() -> HttpResponse:
        if not (file := request.FILES.get("file")):
            raise ValidationError("Choose a file of cases.")
        added = repository.import_cases(version.process, file)
        messages.success(request, f"Imported {count(len(added), 'case')}.")
        return redirect("process_cases", version.id)

    return answered(request, rule, "process_cases", version.id)


@page
def export(request: SignedInRequest, version_id: UUID) -> HttpResponseBase:
    version = version_of(request, version_id)
    return answered(request, partial(exported, version.process), "process_cases", version.id)


def exported(process: Process) -> FileResponse:
    return download(repository.export(process), "cases.yaml")


@form_page
def write(request: SignedInRequest, version_id: UUID) -> HttpResponse:
    version = version_of(request, version_id)
    start = NEW_CASE.format(operation=next(iter(version.summary["offers"]), "link.operation"))
    form = CaseForm(posted(request), initial={"text": start})
    if saved := applied(form, repository.write, version.process):
        return _saved(request, *saved)
    return render_tab(request, "case", version, "cases", form=form)


@form_page
def case(request: SignedInRequest, case_id: UUID) -> HttpResponse:
    case = get_object_or_404(access.cases_of(request.user), id=case_id)
    form = CaseForm(posted(request), initial={"text": case.text})
    if saved := applied(form, repository.edit, case, request.user):
        return _saved(request, *saved)
    history = page_of(request, repository.history_of(case), 10)
    context = {"case": case, "form": form, "page": history, "type": TYPES[case.type]}
    return render_tab(request, "case", case.process.latest, "cases", **context)


def _saved(request: SignedInRequest, case: Case, misfits: list[str]) -> HttpResponse:
    messages.success(request, "The case is saved.")
    for each in misfits[:5]:
        messages.warning(request, each)
    return redirect(case)


def _ticked(request: SignedInRequest, version: ProcessVersion) -> QuerySet[Case]:
    form = Form(request.POST)
    form.fields["cases"] = ModelMultipleChoiceField(
        version.process.cases.all(), error_messages={"required": "tick at least one."}
    )
    ticked: QuerySet[Case] = given(form)["cases"]
    return ticked
