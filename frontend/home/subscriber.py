"""What a subscriber has to do about the services that it depends on."""

from django.db.models import Count
from django.urls import reverse

from certification.alerts.models import Destination
from certification.contracts.models import Contract, Stage
from frontend.home.items import Desk, Figure, Step, Todo, alerts, first_few
from portal.accounts.models import Organisation, User


def desk(user: User) -> Desk:
    own = user.organisation
    counts = dict(own.contracts.values_list("stage").annotate(Count("id")).order_by())
    theirs = {"alert__subject__in": own.contracts.values("id")}
    figures = [
        Figure("Active contracts", counts.get(Stage.ACTIVE, 0), _listed(Stage.ACTIVE)),
        Figure("Proposed", counts.get(Stage.PROPOSED, 0), _listed(Stage.PROPOSED)),
        Figure(
            "Open alerts", own.notices.filter(is_open=True, **theirs).count(), reverse("alerts")
        ),
        Figure("Searches", own.searches.filter(application=None).count(), reverse("selections")),
    ]
    drafts = own.contracts.filter(stage=Stage.DRAFT).select_related("service")
    unconfirmed = own.destinations.filter(confirmed_at=None)
    todos = [
        *alerts(own, **theirs),
        *first_few(drafts, _draft, "More contracts are drafts", _listed(Stage.DRAFT)),
        *first_few(unconfirmed, _address, "More addresses wait", reverse("destinations")),
    ]
    return Desk("subscriber", figures, todos, _checklist(own, counts))


def _listed(stage: Stage) -> str:
    return reverse("contracts", query={"stage": stage})


def _draft(contract: Contract) -> Todo:
    detail = f"The provider of {contract.service} sees it once you propose it."
    return Todo(f"“{contract}” is a draft", detail, "Finish", contract.get_absolute_url())


def _address(destination: Destination) -> Todo:
    detail = "It gets no alert until you enter the code that was sent there."
    return Todo(f"{destination} is not confirmed", detail, "Confirm", reverse("destinations"))


def _checklist(own: Organisation, counts: dict[str, int]) -> list[Step]:
    return [
        Step(
            "Choose a service",
            "Open one that you depend on, and draft a contract from its page.",
            reverse("directory"),
            bool(counts),
        ),
        Step(
            "Say where alerts go",
            "Confirm an address or a webhook. Until then, every member gets them.",
            reverse("destinations"),
            own.destinations.exclude(confirmed_at=None).exists(),
        ),
        Step(
            "Agree a contract",
            "Once the provider accepts, the service is checked on your schedule.",
            reverse("contracts"),
            Stage.ACTIVE in counts or Stage.ENDED in counts,
        ),
    ]
