"""For every table: whose its rows are, what an export shows, and what a deletion leaves."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any
from uuid import UUID

from django.apps import apps
from django.db.models import Model, Q, QuerySet

from certification.certificates.models import Certificate
from certification.contracts.models import Contract
from registry.standards.models import Stage

Whose = str | Callable[[UUID], Q]  # the path from a row to its organisation, or a filter


class Fate(Enum):
    GOES = auto()  # unless a row that stays rests on it
    FOLLOWS = auto()  # it is part of another row, and goes or stays with that
    STAYS = auto()


GOES, FOLLOWS, STAYS = Fate


@dataclass(frozen=True)
class Holding:
    """`name` is its place in an export. Without one it is left out: it is a secret, or derived."""

    label: str
    name: str
    whose: Whose
    fate: Fate = GOES
    but: Q | None = None  # the rows that stay all the same
    shown: Whose | None = None  # the rows that are exported, if those are others
    hidden: tuple[str, ...] = ()
    joined: tuple[str, ...] = ()

    @property
    def model(self) -> type[Model]:
        return apps.get_model(self.label)

    def owned_by(self, organisation: UUID) -> QuerySet[Any]:
        return self._rows(self.whose, organisation)

    def shown_to(self, organisation: UUID) -> QuerySet[Any]:
        return self._rows(self.shown or self.whose, organisation)

    def _rows(self, whose: Whose, organisation: UUID) -> QuerySet[Any]:
        chosen = Q(**{whose: organisation}) if isinstance(whose, str) else whose(organisation)
        return self.model._base_manager.filter(chosen)


def either(*paths: str, via: str = "") -> Whose:
    return lambda organisation: Q(*((via + each, organisation) for each in paths), _connector=Q.OR)


def _alerts(organisation: UUID) -> Q:
    contracts = Contract.objects.filter(subscriber=organisation).values("id")
    certificates = Certificate.objects.filter(service__provider=organisation).values("id")
    return Q(subject__in=contracts) | Q(subject__in=certificates)


def _certified(via: str = "") -> Q:
    """A certificate's evidence names every earlier attempt of its service."""
    return Q(**{f"{via}service__in": Certificate.objects.values("service")})


ORG, PROVIDER = "organisation", "service__provider"
MONITORED = ("contract__subscriber", "certificate__service__provider")
REVIEWED = (PROVIDER, "certifier")
PUBLISHED = [each for each in Stage if each != Stage.DRAFT]

ALERTS = (
    Holding("alerts.Delivery", "deliveries", ORG),
    Holding("alerts.Destination", "destinations", ORG),
    Holding("alerts.Notice", "notices", ORG),
    Holding("alerts.Alert", "alerts", _alerts),
)
CONTRACTS = (
    Holding("contracts.Check", "checks", either(*MONITORED, via="monitor__")),
    Holding("contracts.Rollup", "check-totals", either(*MONITORED, via="monitor__")),
    Holding("contracts.Monitor", "schedules", either(*MONITORED), hidden=("key",)),
    Holding("contracts.Event", "contract-events", "contract__subscriber", FOLLOWS),
    Holding("contracts.Contract", "contracts", "subscriber"),
    Holding("contracts.Offer", "offers", PROVIDER),
    Holding("contracts.Maintenance", "maintenance", PROVIDER, FOLLOWS),  # in others' reports
    Holding("contracts.LiveInterface", "", PROVIDER),
)
FACETS = (
    Holding("facets.Comparison", "comparisons", ORG),
    Holding("facets.KeptPassage", "", "recording__organisation", FOLLOWS),
    Holding("facets.Recording", "recordings", ORG),
    Holding("facets.Minimising", "minimisings", ORG),
    Holding("facets.StoredSuite", "suites", "owner"),
    Holding("facets.Assertions", "assertions", "owner"),
)
SELECTIONS = (
    Holding("selections.Candidate", "candidates", "search__organisation", hidden=("wrapper",)),
    Holding("selections.SearchFile", "searches", "search__organisation", FOLLOWS),
    Holding("selections.Search", "searches", ORG),
    Holding("selections.ApplicationFile", "applications", "application__organisation", FOLLOWS),
    Holding("selections.Application", "applications", ORG),
    Holding("selections.Index", "", "specification__owner"),
)
JOBS = (
    Holding("processes.Result", "process-results", "job__organisation", FOLLOWS),
    Holding("processes.ProcessJob", "process-jobs", ORG),
    Holding("processes.Case", "process-cases", "process__organisation", FOLLOWS),
    Holding("processes.Isolation", "isolations", "version__process__organisation", FOLLOWS),
    Holding("processes.Partner", "partners", "process__organisation", FOLLOWS),
    Holding("processes.ProcessFile", "processes", "version__process__organisation", FOLLOWS),
    Holding("processes.ProcessVersion", "process-versions", "process__organisation", FOLLOWS),
    Holding("processes.Process", "processes", ORG),
    Holding("mocks.Measurement", "measurements", ORG),
    Holding("mocks.Trial", "trials", ORG),
    Holding("jobs.Job", "", ORG),  # each is exported as its kind
    Holding(
        "mocks.HostedMock",
        "",
        "specification__owner",
        but=Q(specification__versions__stage__in=PUBLISHED),
    ),
)
REVIEWS = (
    Holding(
        "reviews.Message", "messages", f"review__{PROVIDER}", GOES, _certified("review__"), ORG
    ),
    Holding(
        "reviews.Waiver",
        "waivers",
        f"attempt__review__{PROVIDER}",
        but=_certified("attempt__review__"),
        shown=either(*REVIEWED, via="attempt__review__"),
        hidden=("author",),
    ),
    Holding("reviews.Attempt", "attempts", f"review__{PROVIDER}", but=_certified("review__")),
    Holding("reviews.Review_readers", "", ORG),
    Holding("reviews.Review_materials", "", "material__owner", FOLLOWS),
    Holding(
        "reviews.Review",
        "reviews",
        PROVIDER,
        but=_certified(),
        shown=either(*REVIEWED),
        hidden=("decided_by",),
    ),
    Holding("reviews.MaterialFile", "materials", "material__owner", FOLLOWS),
    Holding("reviews.Material", "materials", "owner"),
)
CERTIFICATES = (
    Holding("certificates.Certificate", "certificates", either(*REVIEWED), STAYS),
    Holding("certificates.Evidence", "evidence", f"certificate__{PROVIDER}", STAYS),
    Holding("certificates.Hold", "holds", either(f"certificate__{PROVIDER}", ORG), STAYS),
)
RUNS = (
    Holding("runs.Run_readers", "", ORG),
    Holding("runs.Checkpoint", "", "run__organisation", FOLLOWS),
    Holding("runs.Addition", "", "run__organisation", FOLLOWS),  # a certifier's files
    Holding("runs.Finding", "findings", "run__organisation", FOLLOWS, hidden=("key",)),
    Holding("runs.CoverageItem", "coverage", "run__organisation", FOLLOWS),
    Holding(
        "runs.Run",
        "runs",
        ORG,
        but=Q(findings__replays__isnull=False),  # until the replay has gone
        hidden=("details", "place"),
    ),
)
LIMITS = (
    Holding("limits.Usage", "usage", ORG),
    Holding("limits.Enrolment", "plan", ORG, joined=("plan__name",)),
    Holding("limits.SubscriberLimit", "subscriber-limits", f"stated__{PROVIDER}", FOLLOWS),
    Holding("limits.ServiceLimit", "service-limits", PROVIDER),
)
UDDI = (
    Holding("uddi.AuthToken", "", "token__membership__organisation", FOLLOWS),
    Holding("uddi.Term", "", "entry__owner", FOLLOWS),
    Holding("uddi.Fingerprint", "", "owner", FOLLOWS),
    Holding("uddi.Category", "", "entry__owner", FOLLOWS),
    Holding("uddi.Projection", "uddi-projections", "business__owner", FOLLOWS),
    Holding(
        "uddi.Assertion",
        "uddi-assertions",
        either("source__owner", "target__owner"),
        FOLLOWS,
        hidden=("by_source", "by_target"),
    ),
    Holding("uddi.Partition", "uddi-partitions", "owner"),
    Holding(
        "uddi.Entry",
        "uddi-entries",
        "owner",
        but=Q(kind="tModel", specification__versions__stage__in=PUBLISHED),
        hidden=("sort_name", "sort_folded"),
    ),
)
REGISTRY = (
    Holding("proxies.Dependency", "dependencies", PROVIDER, hidden=("memories",)),
    Holding("proxies.Consent", "forwarding-consents", PROVIDER),
    Holding("services.AuditionCredential", "", PROVIDER),
    Holding("services.Proof", "proofs", ORG),
    Holding("services.Service", "services", "provider", hidden=("keywords",)),
    Holding("standards.Standard_certifiers", "accepted-certifiers", ORG, shown="standard__body"),
    Holding("standards.Version", "versions", "standard__body", but=Q(stage__in=PUBLISHED)),
    Holding("standards.Standard", "standards", "body", hidden=("keywords",)),
    Holding("specifications.Derivation", "", "specification__owner", FOLLOWS),
    Holding("specifications.SpecificationFile", "specifications", "specification__owner", FOLLOWS),
    Holding("specifications.Specification", "specifications", "owner", hidden=("summary",)),
)
ACCOUNTS = (
    Holding("accounts.ApiToken", "tokens", "membership__organisation", hidden=("digest",)),
    Holding("accounts.Invitation", "invitations", ORG, hidden=("digest",)),
    Holding("accounts.CapacityRequest", "capacity-requests", ORG),
    Holding("accounts.DomainClaim", "domain-claims", ORG),
    Holding("accounts.Membership", "members", ORG, joined=("user__email",)),
    Holding("accounts.AuditEntry", "audit-log", ORG, STAYS),
    Holding("accounts.Organisation", "organisation", "id", STAYS),  # as a name on what stays
)

# In the order of deletion: each before what it rests on.
HOLDINGS = (
    *(*ALERTS, *CONTRACTS, *FACETS, *SELECTIONS, *JOBS, *REVIEWS, *CERTIFICATES, *RUNS),
    *(*LIMITS, *UDDI, *REGISTRY, *ACCOUNTS),
)
OF_USERS = (
    *("accounts.User", "accounts.Mail", "specifications.KeptFile", "sessions.Session"),
    *("account.EmailAddress", "account.EmailConfirmation", "mfa.Authenticator"),
)
OF_THE_PORTAL = (
    *("certificates.SigningKey", "limits.Defaults", "limits.Plan", "limits.HostLimit"),
    *("services.ProxyKey", "supervision.Presence"),
    *("auth.Group", "auth.Group_permissions", "auth.Permission", "contenttypes.ContentType"),
)
