"""An owner's pages for changing a specification: its files, protocols and requirements."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from frontend.forms.parts import FileForm, PartForm, ProfileForm, RequirementForm
from frontend.forms.revisions import BindingForm, EditorForm
from frontend.holders import Holder, address_of, drawing_of, entry_of, for_owners
from frontend.views.acting import turned_back
from frontend.views.common import SignedInRequest, page_of, start
from frontend.views.specifications import ROWS_A_PAGE, render_tab
from registry.services import submission
from registry.services.models import Service
from registry.specifications import revising
from registry.specifications.drafting import NEW, Draft


@never_cache
@for_owners
def editor(request: SignedInRequest, holder: Holder, number: int = NEW) -> HttpResponse:
    number = _meant(request, holder, number)
    form = EditorForm(holder, number, request.POST or None)
    if not form.is_bound:
        try:
            form.initial["text"] = revising.source_of(holder.specification, number)
        except ValidationError as error:
            return turned_back(request, error, address_of(holder, "specification"))
    elif "check" not in request.POST and (saved := form.save()):
        assert form.draft
        assert form.draft.depiction
        place = _number_of(saved, form.draft.depiction["name"]) or 1
        return _saved(request, saved, "protocol", place)
    draft = form.draft or _draft(holder, number, form["text"].value() or "")
    protocol = entry_of(holder, "protocols", number) if number else None
    back = address_of(holder, "protocol", number or 1)
    return render_tab(
        request, "editor", holder, form=form, draft=draft, protocol=protocol, back=back
    )


@require_POST
@for_owners
def preview(request: SignedInRequest, holder: Holder, number: int = NEW) -> HttpResponse:
    draft = _draft(holder, _meant(request, holder, number), request.POST.get("text", ""))
    return render(request, "specifications/preview.html", {"draft": draft})


@never_cache
@for_owners
def binding(request: SignedInRequest, holder: Holder, number: int) -> HttpResponse:
    if (number := _meant(request, holder, number)) == NEW:
        raise Http404
    drawing = drawing_of(holder, number)
    try:
        form = BindingForm(holder, number, request.POST or None)
    except ValidationError as error:
        return turned_back(request, error, address_of(holder, "specification"))
    if form.is_bound and (saved := form.save()):
        return _saved(request, saved, "protocol", _number_of(saved, drawing["name"]) or 1)
    back = address_of(holder, "protocol", number)
    return render_tab(request, "binding", holder, form=form, protocol=drawing, back=back)


@require_safe
@for_owners
def sources(request: SignedInRequest, holder: Holder) -> HttpResponse:
    page = page_of(request, holder.specification.sizes(), ROWS_A_PAGE)
    return render_tab(request, "sources", holder, page=page)


@never_cache
@for_owners
def source(request: SignedInRequest, holder: Holder) -> HttpResponse:
    return _change(request, holder, FileForm, "sources")


@never_cache
@for_owners
def requirement(request: SignedInRequest, holder: Holder) -> HttpResponse:
    return _change(request, holder, RequirementForm, "requirements")


@never_cache
@for_owners
def profile(request: SignedInRequest, holder: Holder) -> HttpResponse:
    return _change(request, holder, ProfileForm, "requirements")


def _change(
    request: SignedInRequest, holder: Holder, kind: type[PartForm], tab: str
) -> HttpResponse:
    """Adds a part, or changes or removes the one that the address names."""
    form = kind(holder, request.GET.get("of", "").replace("\0", ""), request.POST or None)
    if form.is_bound and (saved := form.save()):
        return _saved(request, saved, tab)
    return render_tab(request, "part", holder, form=form, back=address_of(holder, tab))


def _meant(request: SignedInRequest, holder: Holder, number: int) -> int:
    """Where the specification changed under an open page, the protocol is found by its name."""
    if request.POST.get("base", "") not in ("", str(holder.specification_id)):
        return _number_of(holder, request.POST.get("name", ""))
    return number and int(entry_of(holder, "protocols", number)["number"])


def _number_of(holder: Holder, name: str) -> int:
    protocols = holder.specification.summary["protocols"]
    return next((int(each["number"]) for each in protocols if each["name"] == name), NEW)


def _draft(holder: Holder, number: int, text: str) -> Draft:
    try:
        return revising.draft_of(holder.specification, number, text)
    except ValidationError as error:
        return Draft([{"message": each} for each in error.messages])


def _saved(request: SignedInRequest, holder: Holder, tab: str, *place: int) -> HttpResponse:
    if "run" in request.POST and isinstance(holder, Service):
        return start(request, holder, submission.request_audition)
    messages.success(request, "The specification is saved.")
    return redirect(address_of(holder, tab, *place))
