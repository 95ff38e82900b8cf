"""What waits for the portal's operator."""

from django.urls import reverse

from certification.runs.models import Run, State
from certification.supervision.overview import overview
from frontend.home.items import Desk, Figure, Step, Todo, first_few
from portal.accounts.models import CapacityRequest, Mail, Organisation, User
from portal.accounts.sign_in import has_two_factor
from registry.services.models import Service, Status


def desk(user: User) -> Desk:
    organisations, mail = reverse("operator"), reverse("operator_mail")
    work = reverse("operator_work")
    listed = Service.objects.filter(status=Status.LISTED).count()
    queued = Run.objects.filter(state=State.QUEUED).count()
    figures = [
        Figure("Organisations", Organisation.objects.count(), organisations),
        Figure("Listed services", listed, reverse("directory")),
        Figure("Queued runs", queued, work),
    ]
    asked = CapacityRequest.objects.select_related("organisation").order_by("created_at")
    todos = list(first_few(asked, _request, "More organisations wait", organisations))
    if Mail.objects.filter(state=Mail.State.FAILED).exists():
        detail = "Check the mail server, then send it again."
        todos.insert(0, Todo("Some mail could not be sent", detail, "See it", mail, "urgent"))
    now = overview()
    if now.stuck_runs:
        detail = "You can restart or cancel each."
        todos.insert(0, Todo("Some runs seem stuck", detail, "See them", work, "urgent"))
    todos[:0] = [Todo("Work is held up", each, "See it", work, "urgent") for each in now.troubles]
    checklist = [
        Step(
            "Protect your account",
            "Turn on two-factor sign-in. You can change everything here.",
            reverse("account"),
            has_two_factor(user),
        ),
        Step(
            "Admit a standards body",
            "An organisation publishes or certifies only by your grant.",
            organisations,
            Organisation.objects.filter(is_body=True).exists(),
        ),
    ]
    return Desk("operator", figures, todos, checklist)


def _request(asked: CapacityRequest) -> Todo:
    title = f"{asked.organisation} asks to be a {asked.get_capacity_display()}"
    url = reverse("operator_organisation", args=[asked.organisation_id])
    return Todo(title, asked.reason, "Answer", url, "waiting")
