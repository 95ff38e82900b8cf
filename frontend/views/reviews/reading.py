"""A certifier's queue, and one review."""

from collections import Counter
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.db.models import Count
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
from registry.services.listing import search
from registry.services.models import Service

QUEUE_PAGE_SIZE = 50
TABS = {"ready": "To decide", "waiting": "Waiting", "decided": "Decided"}


def review_for(request: SignedInRequest, review_id: UUID) -> Review:
    return get_object_or_404(access.reviews_visible_to(request.user), id=review_id)


@require_safe
@login_required
def queue(request: SignedInRequest) -> HttpResponse:
    reviews, query = access.queue_of(request.user), request.GET.get("q", "").strip()
    if query:
        reviews = reviews.filter(service__in=search(Service.objects.all(), query))
    tab = asked if (asked := request.GET.get("tab", "")) in TABS else "ready"
    counts = Counter(dict(reviews.values_list("stage").annotate(Count("id")).order_by()))
    tabs = [(key, label, sum(counts[s] for s in access.TABS[key])) for key, label in TABS.items()]
    shown = reviews.filter(stage__in=access.TABS[tab]).annotate(runs=Count("attempts"))
    shown = shown.order_by("-decided_at" if tab == "decided" else "created_at", "id")
    page = page_of(request, shown, QUEUE_PAGE_SIZE)
    context = {"tabs": tabs, "tab": tab, "query": query, "page": page}
    return render(request, "reviews/queue.html", context)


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
    }
    return render(request, "reviews/review.html", context)
