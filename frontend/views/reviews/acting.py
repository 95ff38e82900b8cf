"""What a certifier does on a review's page, and the provider's answers."""

from collections.abc import Callable
from functools import partial
from typing import Any
from uuid import UUID

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from certification.reviews import access, deciding, library
from certification.reviews.dossier import Dossier
from certification.reviews.models import Material, Review
from frontend.forms import reviews as review_forms
from frontend.views.acting import attempt
from frontend.views.common import SignedInRequest
from frontend.views.confirming import confirm, form_page, posted
from frontend.views.reviews.reading import review_for


@form_page
def approve(request: SignedInRequest, review_id: UUID) -> HttpResponse:
    review = _to_decide(request, review_id)
    form = review_forms.ApprovalForm(posted(request), initial=_seen(request, review))
    return _ask(request, review, "approve", form, deciding.approve, dossier=Dossier(review))


@form_page
def reject(request: SignedInRequest, review_id: UUID) -> HttpResponse:
    review = _to_decide(request, review_id)
    form = review_forms.RejectionForm(posted(request), initial=_seen(request, review))
    return _ask(request, review, "reject", form, deciding.reject)


@form_page
def waive(request: SignedInRequest, review_id: UUID) -> HttpResponse:
    review = _to_decide(request, review_id)
    initial = {"points": request.GET.getlist("point")}
    form = review_forms.WaiverForm(Dossier(review).blocking, posted(request), initial=initial)
    return _ask(request, review, "waive", form, deciding.waive)


@form_page
def run_again(request: SignedInRequest, review_id: UUID) -> HttpResponse:
    review, form = _to_decide(request, review_id), forms.Form(posted(request))
    return _ask(request, review, "again", form, deciding.run_again)


@form_page
def add(request: SignedInRequest, review_id: UUID) -> HttpResponse:
    review = _to_decide(request, review_id)
    shelved = library.library_of(request.user).exclude(reviews=review)
    form = review_forms.AdditionForm(shelved, posted(request), request.FILES or None)

    def rule(*_: object, material: Material | None, name: str, **__: object) -> None:
        library.add(review, request.user, material or form.contents(), name)

    return _ask(request, review, "add", form, rule)


@form_page
def write(request: SignedInRequest, review_id: UUID) -> HttpResponse:
    review, form = review_for(request, review_id), review_forms.MessageForm(posted(request))
    return _ask(request, review, "write", form, deciding.write)


@require_POST
@login_required
def withdraw_waiver(request: SignedInRequest, review_id: UUID, point: str) -> HttpResponse:
    review = _to_decide(request, review_id)
    rule = partial(deciding.withdraw_waiver, review, request.user, point)
    attempt(request, rule, "The waiver is withdrawn.")
    return redirect(review)


@require_POST
@login_required
def remove(request: SignedInRequest, review_id: UUID, material_id: UUID) -> HttpResponse:
    review = _to_decide(request, review_id)
    material = get_object_or_404(review.materials, id=material_id)
    rule = partial(library.remove, review, request.user, material)
    attempt(request, rule, f"{material} is no longer part of this audition.")
    return redirect(review)


def _to_decide(request: SignedInRequest, review_id: UUID) -> Review:
    return access.require_reviewer(request.user, review_for(request, review_id))


def _seen(request: SignedInRequest, review: Review) -> dict[str, object]:
    """The review's page says which revision it showed."""
    return {"revision": request.GET.get("revision", review.revision)}


def _ask(
    request: SignedInRequest,
    review: Review,
    name: str,
    form: forms.Form,
    rule: Callable[..., object],
    **context: Any,
) -> HttpResponse:
    act, back = partial(rule, review, request.user), review.get_absolute_url()
    return confirm(request, f"reviews/{name}.html", form, act, back, review=review, **context)
