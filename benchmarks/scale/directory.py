"""Fills in organisations, standards, services, their auditions and their certificates.

The cast's provider has one service in 20, and its body's version is claimed by as many.
"""

from benchmarks.inquiry.population import WORDS
from benchmarks.scale.copying import ago, copies, either, id_of, key, one_of
from certification.certificates.models import Certificate
from certification.reviews.models import Review
from certification.runs.models import Finding, Run
from portal.accounts.models import AuditEntry, Mail
from registry.services.models import Service
from registry.standards.models import Version
from registry.uddi.models import Entry

PER_FIRM, PER_STANDARD, PER_SPECIFICATION = 20, 500, 10
AUDITIONS_EACH = 3
ENTRIES = 10**9  # above any id that a sequence will give


class Directory:
    """Its methods give SQL for what belongs to the service with that number."""

    def __init__(self, size, cast, staged):
        self.size, self.cast, self.staged = size, cast, staged
        self.certificate = Certificate.objects.get(id=staged["certificates"]["certificate"])
        self.large_version = Version.objects.get(id=staged["standards"]["version"])

    def provider(self, n="n"):
        large = id_of(self.cast.provider.organisation)
        return either(f"({n}) % 20 = 0", large, key("firm", f"({n}) / {PER_FIRM}"))

    def version(self, n="n"):
        usual = either(f"({n}) % 2 = 1", key("version", f"({n}) / {PER_STANDARD}"), "NULL")
        return either(f"({n}) % 40 < 2", id_of(self.large_version), usual)

    def certifier(self, n="n"):
        return either(f"({n}) % 10 = 1", id_of(self.cast.certifier.organisation), "NULL")

    def name(self, n="n"):
        return f"{one_of(WORDS, f'({n}) / 7')} || ' ' || (({n}) * 7919 % 1000000)"

    def fill(self):
        self._firms()
        self._standards()
        self._services()
        self._entries()
        self._auditions()
        self._certificates()
        self._logs()

    def _firms(self):
        user, firms = self.cast.subscriber, self.size // PER_FIRM
        copies(user.organisation, firms, id=key("firm"), name="'Firm ' || n")
        copies(user, firms, id=key("user"), email="'firm' || n || '@example.org'")
        copies(user.membership, firms, user_id=key("user"), organisation_id=key("firm"))

    def _standards(self):
        version, count = self.large_version, self.size // PER_STANDARD + 1
        copies(version.standard, count, id=key("standard"), name="'Standard ' || n")
        copies(version, count, id=key("version"), standard_id=key("standard"))
        copies(
            version.specification,
            self.size // PER_SPECIFICATION,
            id=key("specification"),
            owner_id=key("firm", f"n * {PER_SPECIFICATION} / {PER_FIRM}"),
            digest="md5(n::text)",
            kind=one_of(["wsdl", "wsdl", "openapi"]),
        )

    def _services(self):
        own = key("specification", f"n / {PER_SPECIFICATION}")
        copies(
            self.certificate.service,
            self.size,
            id=key("service"),
            created_at=ago("n", "5 minutes"),
            provider_id=self.provider(),
            name=self.name(),
            keywords=f"lower({self.name()}) || ' firm ' || n / {PER_FIRM} || ' ' || keywords",
            endpoint="'https://firm.example/' || n",
            version_id=self.version(),
            specification_id=either(f"{self.version()} IS NULL", own, "specification_id"),
            profile="''",
            status=either("n % 10 = 9", "'pending'", "'listed'"),
        )

    def _entries(self):
        """What the pages read of UDDI. `benchmarks.inquiry` times UDDI itself."""
        binding = Entry.objects.get(service=self.certificate.service)
        offer, firms = binding.parent, f"{3 * ENTRIES} + n / {PER_FIRM}"
        shared = {"owner_id": self.provider(), "is_public": "n % 10 <> 9"}
        copies(
            offer.parent,
            self.size // PER_FIRM,
            id=f"{3 * ENTRIES} + n",
            key="'uddi:firm:' || n",
            owner_id=key("firm"),
        )
        copies(
            offer,
            self.size,
            id=f"{ENTRIES} + n",
            key="'uddi:service:' || n",
            name=self.name(),
            parent_id=either("n % 20 = 0", "parent_id", firms),
            sort_name=f"({self.name()})::bytea",
            sort_folded=f"lower({self.name()})::bytea",
            **shared,
        )
        copies(
            binding,
            self.size,
            id=f"{2 * ENTRIES} + n",
            key="'uddi:binding:' || n",
            **{"parent_id": f"{ENTRIES} + n", "service_id": key("service"), **shared},
        )
        trade = "floor(power(200, n * 7919 % 10007 / 10007.0::float))"  # a few are very common
        copies(
            offer.categories.create(name="Trade 1", folded="trade 1"),
            2 * self.size,
            entry_id=f"{ENTRIES} + n / 2",
            name=f"'Trade ' || {trade}",
            folded=f"'trade ' || {trade}",
        )

    def _auditions(self):
        """Each service fails twice and then passes."""
        run, size = self.certificate.run, self.size
        service, is_last = f"n % {size}", f"n >= {(AUDITIONS_EACH - 1) * size}"
        at = ago(f"{AUDITIONS_EACH * size} - n", "1 minute")
        copies(
            run,
            AUDITIONS_EACH * size,
            id=key("audition"),
            **dict.fromkeys(("created_at", "started_at", "served_at", "finished_at"), at),
            service_id=key("service", service),
            organisation_id=self.provider(service),
            user_id="NULL",
            number=f"1 + n / {size}",
            version_id=self.version(service),
            profile="''",
            purpose=either(f"{self.version(service)} IS NULL", "'audition'", "'certification'"),
            verdict=either(is_last, "'passed'", "'failed'"),
        )
        finding = Finding.objects.filter(run=self.staged["runs"]["run"]).first()
        failed = {"level": "'must'", "requirement": "'POST-' || (1 + n % 7 % 5)"}
        copies(finding, (AUDITIONS_EACH - 1) * size, run_id=key("audition"), **failed)
        copies(
            run.coverage.filter(kind="requirement").first(),
            5 * size,
            run_id=key("audition", f"{(AUDITIONS_EACH - 1) * size} + n / 5"),
            number="1 + n % 5",
            **dict.fromkeys(("name", "requirement"), "'POST-' || (1 + n % 5)"),
        )
        for area, name in (("services", "listed"), ("contracts", "service")):
            large = Service.objects.get(id=self.staged[area][name])
            copies(
                run,
                size // 20,
                service_id=id_of(large),
                number="1000 + n",
                version_id="NULL",
                purpose="'audition'",
                created_at=ago(f"{size // 20} - n", "1 hour"),
            )

    def _certificates(self):
        last = key("audition", f"{(AUDITIONS_EACH - 1) * self.size} + n")
        about = {"service_id": key("service"), "created_at": ago("n", "1 minute")}
        about |= {"version_id": self.version(), "certifier_id": self.certifier()}
        status = either("n % 10 = 9", "'revoked'", "'valid'")
        copies(self.certificate, self.size, id=key("seal"), run_id=last, status=status, **about)
        review, reviewed = Review.objects.get(certificate=self.certificate), "n % 10 = 1"
        stage = either("n % 100 = 1", "'ready'", "stage")
        decided = {"id": key("review"), "certificate_id": key("seal"), "stage": stage}
        copies(review, self.size, reviewed, **decided, **about)
        copies(review.attempts.first(), self.size, reviewed, review_id=key("review"), run_id=last)
        reader = Review.readers.through.objects.filter(review=review).first()
        copies(reader, self.size, reviewed, review_id=key("review"))
        reader = Run.readers.through.objects.filter(run=self.certificate.run).first()
        copies(reader, self.size, reviewed, run_id=last)

    def _logs(self):
        service = f"n / 2 % {self.size}"
        copies(
            AuditEntry.objects.filter(action="certificate.issued").first(),
            10 * self.size,
            at=ago(f"{10 * self.size} - n", "30 seconds"),
            organisation=either("n % 2 = 0", self.provider(service), key("firm", "n % 97")),
            subject=f"{key('seal', service)}::text",
            text=f"'The certificate of ' || {self.name(service)} || ' was issued.'",
            is_copy="n % 2 = 1",
        )
        copies(Mail.objects.first(), self.size, state="'sent'", created_at=ago("n", "10 seconds"))
