"""A certifier's queue: its filters, the way from one review to the next, and the routine ones."""

from collections import Counter
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.db.models import Count, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.http import require_safe

from certification.reviews import access, deciding
from certification.reviews.models import Review, Stage
from certification.runs.models import Verdict
from frontend.forms.reviews import RoutineForm
from frontend.views.common import SignedInRequest, page_of
from frontend.views.confirming import confirm, form_page, posted
from registry.descriptions.wording import count
from registry.services.listing import search
from registry.services.models import Service

PAGE_SIZE = 50
TABS = {"ready": "To decide", "waiting": "Waiting", "decided": "Decided"}
KINDS = {
    "routine": ("Routine", Q(concerns="")),
    "thought": ("Needs thought", ~Q(concerns="")),
    "failed": ("Failed", Q(verdict=Verdict.FAILED)),
    "inconclusive": ("Inconclusive", Q(verdict=Verdict.INCONCLUSIVE)),
}


def filters(request: SignedInRequest) -> str:
    """The queue's own, as the end of an address. They go along from review to review."""
    kept = urlencode({name: value for name in ("q", "kind") if (value := request.GET.get(name))})
    return kept and f"?{kept}"


def after(request: SignedInRequest, review: Review) -> Review | None:
    """The next that awaits a decision under the filters. The first follows the last."""
    others = _ready(request).exclude(id=review.id)
    return others.filter(created_at__gt=review.created_at).first() or others.first()


@require_safe
@login_required
def listed(request: SignedInRequest) -> HttpResponse:
    reviews = _searched(request)
    tab = asked if (asked := request.GET.get("tab", "")) in TABS else "ready"
    counts = Counter(dict(reviews.values_list("stage").annotate(Count("id")).order_by()))
    tabs = [(key, label, sum(counts[s] for s in access.TABS[key])) for key, label in TABS.items()]
    shown = reviews.filter(stage__in=access.TABS[tab])
    tallies = shown.aggregate(**{key: Count("id", filter=q) for key, (_, q) in KINDS.items()})
    order = "-decided_at" if tab == "decided" else "created_at"
    shown = _ready(request) if tab == "ready" else shown.order_by(order, "id")
    context = {
        "tabs": tabs,
        "tab": tab,
        "kinds": [(key, f"{label} {tallies[key]:,}") for key, (label, _) in KINDS.items()],
        "has_routine": tab == "ready" and tallies["routine"] > 0,
        "has_ready": counts[Stage.READY] > 0,
        "filters": filters(request),
        "page": page_of(request, shown, PAGE_SIZE),
    }
    return render(request, "reviews/queue.html", context)


@form_page
def approve_routine(request: SignedInRequest) -> HttpResponse:
    user, back = request.user, reverse("reviews") + filters(request)
    routine = _searched(request).filter(stage=Stage.READY, concerns="").order_by("created_at")
    offered = access.to_decide_by(user, routine)[:PAGE_SIZE]
    form = RoutineForm(offered, posted(request))

    def rule(reviews: dict[UUID, int]) -> None:
        chosen = access.to_decide_by(user, access.queue_of(user)).filter(id__in=reviews)
        issued = [each for each in chosen if _is_approved(request, each, reviews[each.id])]
        if issued:
            messages.success(request, f"{count(len(issued), 'certificate')} issued.")

    return confirm(request, "reviews/routine.html", form, rule, back)


def _is_approved(request: SignedInRequest, review: Review, revision: int) -> bool:
    try:
        deciding.approve_routine(review, request.user, revision)
    except ValidationError as error:
        messages.error(request, f"{review.service} is left as it was. {' '.join(error.messages)}")
        return False
    return True


def _searched(request: SignedInRequest) -> QuerySet[Review]:
    reviews, query = access.queue_of(request.user), request.GET.get("q", "").strip()
    return reviews.filter(service__in=search(Service.objects.all(), query)) if query else reviews


def _ready(request: SignedInRequest) -> QuerySet[Review]:
    _, condition = KINDS.get(request.GET.get("kind", ""), ("", Q()))
    return _searched(request).filter(condition, stage=Stage.READY).order_by("created_at", "id")
