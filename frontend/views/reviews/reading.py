"""One review, as its certifier and its provider see it."""

from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from certification.certificates.standing import holds_on
from certification.reviews import access
from certification.reviews.applying import attempts_before
from certification.reviews.dossier import Dossier
from certification.reviews.models import Review
from frontend.forms.reviews import MessageForm
from frontend.views.common import SignedInRequest, page_of
from frontend.views.reviews import queue


def review_for(request: SignedInRequest, review_id: UUID) -> Review:
    return get_object_or_404(access.reviews_visible_to(request.user), id=review_id)


@require_safe
@never_cache
@login_required
def detail(request: SignedInRequest, review_id: UUID) -> HttpResponse:
    review, user = review_for(request, review_id), request.user
    is_provider = access.is_provider(user, review)
    bar = access.disqualification(user, review)
    is_live = review.is_open and not review.is_automatic and user.membership.may_write
    attempts = attempts_before(review).select_related("run", "material", "review__certifier")
    context = {
        "review": review,
        "dossier": Dossier(review),
        "is_provider": is_provider,
        "bar": "" if is_provider else bar,
        "may_decide": is_live and not bar,
        "may_write": is_live and (is_provider or not bar),
        "holds": holds_on(review.service) if review.is_open else (),
        "page": page_of(request, attempts.reverse()),
        "thread": review.messages.select_related("organisation"),
        "form": MessageForm(),
        "filters": queue.filters(request),
        "next": None if is_provider else queue.after(request, review),
    }
    return render(request, "reviews/review.html", context)
