"""A provider's pages for writing a protocol and for binding a drawing."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from frontend.forms.revisions import BindingForm, EditorForm, RevisionForm
from frontend.views.common import SignedInRequest, drawing_of, entry_of, owned, start
from registry.services import revising, submission
from registry.services.models import Service
from registry.specifications.drafting import NEW, Draft


@never_cache
@login_required
def editor(request: SignedInRequest, service_id: UUID, number: int = NEW) -> HttpResponse:
    service = owned(request, service_id)
    form = EditorForm(service, _meant(request, service, number), request.POST or None)
    if not form.is_bound:
        try:
            form.initial["text"] = revising.source_of(service, form.number)
        except ValidationError as error:
            return _turned_back(request, service, error)
    elif "check" not in request.POST and (saved := form.save()):
        assert form.draft
        assert form.draft.depiction
        return _saved(request, saved, form.draft.depiction["name"])
    draft = form.draft or _draft(service, form.number, form["text"].value() or "")
    return _render(request, "editor", form, draft=draft)


@require_POST
@login_required
def preview(request: SignedInRequest, service_id: UUID, number: int = NEW) -> HttpResponse:
    service = owned(request, service_id)
    draft = _draft(service, _meant(request, service, number), request.POST.get("text", ""))
    return render(request, "specifications/preview.html", {"draft": draft})


@never_cache
@login_required
def binding(request: SignedInRequest, service_id: UUID, number: int) -> HttpResponse:
    service = owned(request, service_id)
    if (number := _meant(request, service, number)) == NEW:
        raise Http404
    drawing = drawing_of(service, number)
    try:
        form = BindingForm(service, number, request.POST or None)
    except ValidationError as error:
        return _turned_back(request, service, error)
    if form.is_bound and (saved := form.save()):
        return _saved(request, saved, drawing["name"])
    return _render(request, "binding", form)


def _meant(request: SignedInRequest, service: Service, number: int) -> int:
    """Where the specification changed under an open page, the protocol is found by its name."""
    if request.POST.get("base", "") not in ("", str(service.specification_id)):
        return _number_of(service, request.POST.get("name", ""))
    return number and int(entry_of(service, "protocols", number)["number"])


def _number_of(service: Service, name: str) -> int:
    protocols = service.specification.summary["protocols"]
    return next((int(each["number"]) for each in protocols if each["name"] == name), NEW)


def _draft(service: Service, number: int, text: str) -> Draft:
    try:
        return revising.draft_of(service, number, text)
    except ValidationError as error:
        return Draft([{"message": each} for each in error.messages])


def _turned_back(
    request: SignedInRequest, service: Service, error: ValidationError
) -> HttpResponse:
    messages.error(request, " ".join(error.messages))
    return redirect("specification", service.id)


def _saved(request: SignedInRequest, service: Service, name: str) -> HttpResponse:
    if "run" in request.POST:
        return start(request, service, submission.request_audition)
    messages.success(request, "The specification is saved.")
    return redirect("protocol", service.id, _number_of(service, name) or 1)


def _render(
    request: SignedInRequest, name: str, form: RevisionForm, **more: object
) -> HttpResponse:
    service = form.service
    protocol = entry_of(service, "protocols", form.number) if form.number else None
    context = {"service": service, "form": form, "protocol": protocol, **more}
    return render(request, f"specifications/{name}.html", context)
