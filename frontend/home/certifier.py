"""What waits for a certifier."""

from django.contrib.humanize.templatetags.humanize import naturaltime
from django.db.models import Count
from django.urls import reverse

from certification.certificates.models import Standing
from certification.contracts import models as contracts
from certification.reviews.access import TABS, queue_of
from certification.reviews.models import Review, Stage
from frontend.home.items import Desk, Figure, Step, Todo, alerts, first_few
from portal.accounts.models import User


def desk(user: User) -> Desk:
    own, queue = user.organisation, reverse("reviews")
    counts = dict(queue_of(user).values_list("stage").annotate(Count("id")).order_by())
    tabs = {tab: sum(counts.get(stage, 0) for stage in stages) for tab, stages in TABS.items()}
    issued = own.certificates.filter(status=Standing.VALID).count()
    figures = [
        Figure("To decide", tabs["ready"], queue),
        Figure("Waiting", tabs["waiting"], f"{queue}?tab=waiting"),
        Figure("Decided", tabs["decided"], f"{queue}?tab=decided"),
        Figure("Valid certificates", issued, reverse("certificates", query={"status": "valid"})),
    ]
    ready = queue_of(user).filter(stage=Stage.READY).order_by("created_at")
    asked = own.mandates.filter(stage=contracts.Stage.ACTIVE, is_delegated=False)
    asked = asked.select_related("service", "subscriber")
    todos = [
        *alerts(own, alert__subject__in=own.mandates.values("id")),
        *first_few(ready, _decision, "More applications await a decision", queue),
        *first_few(asked, _mandate, "More subscribers ask for you", reverse("contracts")),
    ]
    checklist = [
        Step(
            "Be accepted by a standards body",
            "Ask it to name you in its standard's terms. Providers can then apply to you.",
            reverse("standards"),
            own.accepting_standards.exists(),
        ),
        Step(
            "Decide an application",
            "Read the evidence, ask or waive where you must, then approve or reject.",
            queue,
            bool(tabs["decided"]),
        ),
    ]
    return Desk("certifier", figures, todos, checklist)


def _decision(review: Review) -> Todo:
    detail = f"{review.service.provider} applied {naturaltime(review.created_at)}."
    detail += f" To think about: {review.concerns}." if review.concerns else " It is routine."
    return Todo(str(review), detail, "Decide", review.get_absolute_url(), "waiting")


def _mandate(contract: contracts.Contract) -> Todo:
    title = f"{contract.subscriber} asks you to check {contract.service}"
    return Todo(title, contract.name, "Read the terms", contract.get_absolute_url(), "waiting")
