"""What a certifier does on a review's page, and the provider's answers."""

from collections.abc import Callable
from functools import partial
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from certification.reviews import access, deciding, library
from certification.reviews.dossier import Dossier
from certification.reviews.models import Material, Review
from frontend.forms import reviews as review_forms
from frontend.views.acting import applied, attempt
from frontend.views.common import SignedInRequest
from frontend.views.confirming import form_page, posted
from frontend.views.reviews import queue
from frontend.views.reviews.reading import review_for


@form_page
def approve(request: SignedInRequest, review_id: UUID) -> HttpResponse:
    review = _to_decide(request, review_id)
    form = review_forms.ApprovalForm(posted(request), initial=_seen(request, review))
    if applied(form, deciding.approve, review, request.user):
        return _onwards(request, review, "is certified")
    return _page(request, review, "approve", form, dossier=Dossier(review))


@form_page
def reject(request: SignedInRequest, review_id: UUID) -> HttpResponse:
    review = _to_decide(request, review_id)
    points = Dossier(review).blocking
    form = review_forms.RejectionForm(points, posted(request), _seen(request, review))
    if applied(form, deciding.reject, review, request.user):
        return _onwards(request, review, "is rejected")
    return _page(request, review, "reject", form)


@form_page
def waive(request: SignedInRequest, review_id: UUID) -> HttpResponse:
    review = _to_decide(request, review_id)
    points = Dossier(review).blocking
    initial = {"points": request.GET.getlist("point") or [each.id for each in points]}
    form = review_forms.WaiverForm(points, posted(request), initial=initial)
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
    return redirect(_address(request, review))


@require_POST
@login_required
def remove(request: SignedInRequest, review_id: UUID, material_id: UUID) -> HttpResponse:
    review = _to_decide(request, review_id)
    material = get_object_or_404(review.materials, id=material_id)
    rule = partial(library.remove, review, request.user, material)
    attempt(request, rule, f"{material} is no longer part of this audition.")
    return redirect(_address(request, review))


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
) -> HttpResponse:
    if applied(form, rule, review, request.user):
        return redirect(_address(request, review))
    return _page(request, review, name, form)


def _page(
    request: SignedInRequest, review: Review, name: str, form: forms.Form, **context: Any
) -> HttpResponse:
    context |= {"form": form, "review": review, "back": _address(request, review)}
    return render(request, f"reviews/{name}.html", context)


def _onwards(request: SignedInRequest, review: Review, outcome: str) -> HttpResponse:
    """After a decision, to the next review, or to the queue if none is left."""
    if following := queue.after(request, review):
        messages.success(request, f"{review.service} {outcome}. This is the next application.")
        return redirect(_address(request, following))
    messages.success(request, f"{review.service} {outcome}.")
    return redirect(reverse("reviews") + queue.filters(request))


def _address(request: SignedInRequest, review: Review) -> str:
    return review.get_absolute_url() + queue.filters(request)
