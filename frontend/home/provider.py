"""What a provider has to do next for each of its services."""

from collections.abc import Iterator

from django.db.models import Count, Exists, OuterRef, Prefetch, QuerySet
from django.urls import reverse
from django.utils import timezone

from certification.certificates.models import Certificate, Standing
from certification.certificates.terms import REMINDERS
from certification.contracts import asking
from certification.contracts import models as contracts
from certification.reviews import models as reviews
from certification.runs.models import AUDITION, OPEN, Purpose, Run, Verdict
from frontend.home.items import Desk, Figure, Step, Todo, alerts, first_few
from portal.accounts.models import Organisation, User
from registry.services.models import Service, Status
from registry.standards.models import Stage

UNLISTED = (Status.PENDING, Status.DENIED, Status.SUSPENDED)


def desk(user: User) -> Desk:
    own = user.organisation
    counts = dict(own.services.values_list("status").annotate(Count("id")).order_by())
    figures = [
        Figure(each.label, counts.get(each, 0), reverse("dashboard", query={"status": each}))
        for each in (Status.LISTED, *UNLISTED)
    ]
    return Desk("provider", figures, list(_todos(own)), _checklist(own))


def _todos(own: Organisation) -> Iterator[Todo]:
    services = reverse("dashboard")
    yield from alerts(own, alert__service__provider=own)
    asked = reviews.Review.objects.filter(service__provider=own, stage=reviews.Stage.ASKED)
    asked = asked.select_related("service", "certifier")
    yield from first_few(asked, _question, "More questions wait for an answer", services)
    proposed = contracts.Contract.objects.filter(
        service__provider=own, stage=contracts.Stage.PROPOSED
    ).select_related("service", "subscriber")
    proposals = reverse("contracts", query={"stage": "proposed"})
    yield from first_few(proposed, _proposal, "More contracts are proposed", proposals)
    for entry in asking.unanswered(own):
        url = reverse("monitoring", args=[entry.subject])
        yield Todo(entry.text.rstrip("."), asking.HOW_TO_ANSWER, "Answer", url, "waiting")
    ending = Certificate.objects.filter(
        service__provider=own, status=Standing.VALID, expires_at__lt=timezone.now() + max(REMINDERS)
    ).order_by("expires_at")
    yield from first_few(ending, _renewal, "More certificates end soon", services)
    yield from first_few(_stalled(own), _next_move, "More services are not listed", services)
    outdated = own.services.filter(status=Status.LISTED, version__stage=Stage.DEPRECATED)
    outdated = outdated.select_related("version__standard")
    yield from first_few(outdated, _move, "More services claim a deprecated version", services)


def _stalled(own: Organisation) -> QuerySet[Service]:
    """Not listed, and neither being tested nor with a certifier."""
    auditions = Run.objects.filter(AUDITION)
    tested = auditions.filter(OPEN, service=OuterRef("id"))
    reviewed = reviews.Review.objects.filter(service=OuterRef("id"), stage__in=reviews.OPEN)
    latest = Prefetch("runs", auditions.defer("doubts", "timings")[:1], "latest_runs")
    stalled = own.services.filter(~Exists(tested), ~Exists(reviewed), status__in=UNLISTED)
    return stalled.select_related("version").order_by("-created_at").prefetch_related(latest)


def _next_move(service: Service) -> Todo:
    page = service.get_absolute_url()
    run: Run | None = next(iter(service.latest_runs), None)  # type: ignore[attr-defined]
    if service.status == Status.SUSPENDED:
        detail = "It is out of the directory meanwhile."
        return Todo(f"The certificate of {service} is suspended", detail, "See why", page, "urgent")
    if service.version and service.version.stage == Stage.WITHDRAWN:
        return _move(service)
    if not run:
        detail = "Nothing is sent to its endpoint until you have proved that it is yours."
        return Todo(f"{service} has not been tested", detail, "Start", page)
    if run.verdict == Verdict.FAILED:
        return Todo(f"{service} failed", run.summary, "Read the findings", run.get_absolute_url())
    if run.verdict != Verdict.PASSED:
        return Todo(f"{service} has no verdict", run.summary, "See why", run.get_absolute_url())
    if run.purpose == Purpose.PRACTICE and service.version:
        url, detail = reverse("certify", args=[service.id]), "Practice earns no certificate."
        return Todo(f"{service} passed its practice", detail, "Apply", url)
    return Todo(f"{service} is not listed", "It holds no valid certificate.", "See why", page)


def _question(review: reviews.Review) -> Todo:
    title = f"{review.certifier} has a question about {review.service}"
    detail = "Your application waits for the answer."
    return Todo(title, detail, "Answer", review.get_absolute_url(), "waiting")


def _proposal(contract: contracts.Contract) -> Todo:
    title = f"{contract.subscriber} proposes a contract for {contract.service}"
    return Todo(title, contract.name, "Read the terms", contract.get_absolute_url(), "waiting")


def _renewal(certificate: Certificate) -> Todo:
    days = (certificate.expires_at - timezone.now()).days
    when = f"in {days} days" if days > 1 else "within two days"
    url = reverse("service", args=[certificate.service_id])
    return Todo(f"The certificate of {certificate} ends {when}", "A pass renews it.", "Renew", url)


def _move(service: Service) -> Todo:
    assert service.version
    title = f"{service} claims {service.version}, which is {service.version.stage}"
    return Todo(title, service.version.notice, "Move on", service.get_absolute_url())


def _checklist(own: Organisation) -> list[Step]:
    services = reverse("dashboard")
    return [
        Step(
            "Add your service",
            "Give its endpoint, with a WSDL or OpenAPI file or a published standard.",
            reverse("submit"),
            own.services.exists(),
        ),
        Step(
            "Prove that it is yours",
            "Serve a token there, and the first audition starts.",
            services,
            Run.objects.filter(AUDITION, organisation=own).exists(),
        ),
        Step(
            "Earn a certificate",
            "Fix what is found and run again. A pass lists the service.",
            services,
            Certificate.objects.filter(service__provider=own).exists(),
        ),
    ]
