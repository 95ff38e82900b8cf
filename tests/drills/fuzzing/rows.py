"""Restores the stored portal, adds rows in the states that it lacks, and says what to call with."""

import re
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from certification.alerts.models import Delivery, Destination, Notice
from certification.certificates.models import Certificate
from certification.contracts import consent, drafting, maintenance
from certification.contracts.models import Check, Contract
from certification.facets import recordings
from certification.facets.models import Assertions, Comparison, StoredSuite
from certification.limits.models import HostLimit, Plan
from certification.mocks import measuring
from certification.processes import repository, testing
from certification.processes.models import Case, Result
from certification.reviews import library
from certification.reviews.models import Material, Waiver
from certification.runs.conduct import conduct
from certification.runs.models import OPEN, Run
from certification.selections.models import Application
from portal.accounts import audit, domains, invitations
from portal.accounts.models import Mail, Organisation, User
from portal.accounts.tokens import issue_token
from portal.demo.examples.choices import AGENCY
from portal.demo.examples.host import ExampleHost
from portal.demo.seeding import files_in
from registry.services.models import Service
from registry.standards.models import Version
from tests.actors import certifiers, composers, contractors, integrators, providers
from tests.certification.facets.using import LEVELS
from tests.stored.facts import FOLDER, PARAMS
from tests.stored.keeping import reopen

DRAWING = ("zones.puml", b"@startuml\n[*] --> ready\nready --> ready : zones\n@enduml\n")
PROTOCOL = "{protocol: P, initial: a, transitions: [{from: a, call: zones}]}"


def prepared():
    """Pairs of a pattern for `METHOD path` and working values by name. Later ones prevail.

    `token` says who calls: the provider, the subscriber, the body or the certifier.
    """
    reopen(max(FOLDER.glob("*.backup")))
    host = ExampleHost(settings.DEMO_PORT)
    for service in Service.objects.all():
        service.endpoint = re.sub(r":\d+/", f":{host.port}/", service.endpoint)
        service.save()
    Certificate.objects.update(expires_at=timezone.now() + timedelta(days=30))
    acme, shop, guild, lab = map(_tester_in, ("Acme", "Shop", "Guild", "Lab"))
    return [
        ("", {"token": _token(acme), "number": 1, "endpoint": host.endpoint("postage")}),
        *_accounts(acme),
        *_operation(shop),
        *_services(acme, shop, host),
        *_standards(guild),
        *_reviews(lab, acme),
        *_contracts(shop, acme, lab, host),
        *_facets(acme),
        *_choices(shop),
        *_processes(shop),
    ]


def _tester_in(name):
    """One for each organisation, since nobody may review a service of their own."""
    user = User.objects.create(email=f"tester@{name.lower()}.example", is_operator=True)
    organisation = Organisation.objects.get(name=name)
    user.acting_as = user.memberships.create(organisation=organisation, role="admin")
    return user


def _token(user):
    return issue_token(user, "Fuzzing")


def _service(name):
    return Service.objects.get(name=name)


def _accounts(acme):
    own = acme.organisation
    domains.claim_domain(acme, "acme.example")
    invitation, _ = invitations.invite(acme, "member")
    _, link = invitations.invite(User.objects.get(email="operator@example.org"), "member")
    yield " organisations/", {"id": own.id, "name": own.name, "domain": "acme.example"}
    yield " organisations/", {"capacity": "body"}
    yield " members/", {"id": own.memberships.get(role="viewer").id, "role": "member"}
    yield " invitations/", {"id": invitation.id, "link": link}
    yield " tokens/", {"id": acme.membership.tokens.first().id, "scopes": ["read"]}
    yield "[ /]audit/", {"id": audit.log_of(own).first().id}
    yield " search/", {"q": "rates"}


def _operation(shop):
    job = testing.run(Case.objects.get().made_for, shop)
    yield " operator/(enrolments|organisations)/", {"id": shop.organisation.id}
    yield " operator/organisations/", {"domain": "other.example", "capacity": "certifier"}
    yield " operator/enrolments/", {"plan": Plan.objects.get().id}
    yield " operator/hosts/", {"id": HostLimit.objects.get().id, "host": "other.example"}
    yield " operator/plans/", {"id": Plan.objects.get().id}
    yield " operator/mail/", {"id": Mail.objects.first().id}
    yield " operator/runs/", {"id": Run.objects.filter(OPEN).first().id}
    yield " (operator/)?jobs/", {"id": job.id}
    yield " jobs/", {"token": _token(shop)}


def _services(acme, shop, host):
    drawn = providers.submitted(
        acme, host.endpoint("postage"), providers.reading("postage", DRAWING)
    )
    faulty, locator = _service("Faulty rates"), _service("Locator")
    failed = faulty.runs.filter(findings__isnull=False).earliest("number")
    wsdl = dict(providers.files())["postage.wsdl"].decode()
    yield " (services|versions)/", {"id": faulty.id, "operation": "zones", "values": "{}"}
    yield " (services|versions)/.*protocols/", {"id": drawn.id, "text": PROTOCOL, "form": "xmi"}
    yield "PATCH .*/sources/", {"texts": {"new.protocol.yaml": PROTOCOL}}
    yield "PATCH .*/requirements/", {"profiles": []}
    yield "POST (services/|standards/{id}/versions/)$", {"files": [wsdl]}
    yield " services/.*dependencies/", {"target_id": locator.id, "dependency": "Abacus"}
    yield " services/", {"categories": ["Post"], "stubbed": True, "allowed": True}
    yield " services/.*certification/", {"id": _service("Parcel rates").id}
    yield " runs/", {"id": failed.id, "number": failed.findings.first().number}
    yield " runs/.*cancel/", {"id": drawn.runs.get().id}
    yield " limits/", {"id": locator.id, "organisation": shop.organisation.id}


def _standards(guild):
    draft = providers.drafted(guild, providers.reading("postage", DRAWING), "2.0")
    published = Version.objects.get(standard=draft.standard, number="1.0")
    measuring.request_measurement(draft.specification)
    yield " (standards|versions)/", {"token": _token(guild)}
    yield " standards/", {"id": draft.standard_id, "number": "3.0"}
    yield "DELETE standards/", {"id": guild.organisation.standards.get(name="Locating").id}
    yield " versions/", {"id": draft.id, "since": published.id}
    yield "PATCH versions/{id}/$", {"number": "3.0"}
    yield " versions/.*(deprecate|withdraw|failures|implementers)", {"id": published.id}


def _reviews(lab, acme):
    review = _service("Cheap rates").reviews.get()
    certifiers.waived(review, lab)
    point, material = Waiver.objects.filter(attempt__review=review)[0].point, Material.objects.get()
    review.materials.add(added := library.shelve(lab, [("b.yaml", certifiers.SPOT_CHECKS + b"#")]))
    certificate = _service("Parcel rates").certificates.get()
    yield " (reviews|materials|certificates)/", {"token": _token(lab)}
    yield " reviews/", {"id": review.id, "point": point, "points": [point]}
    yield " reviews/", {"revision": review.revision, "material": material.id}
    yield "DELETE reviews/", {"material": added.id}
    yield " materials/", {"id": material.id, "files": [certifiers.SPOT_CHECKS.decode()]}
    yield " certificates/", {"id": certificate.id}
    yield " certificates/.*publicity/", {"token": _token(acme), "public": True}
    yield " verification/", {"certificate": certificate.id}


def _contracts(shop, acme, lab, host):
    locator, active = _service("Locator"), Contract.objects.get(stage="active")
    consent.set_offer(locator, acme, "trials", False, 10)
    draft = contractors.drafted(locator, shop, params=PARAMS)
    drafting.add_objective(draft, shop, "response_time", "5 s", name="Fast")
    proposed = contractors.proposed(locator, shop, params=PARAMS, certifier=lab.organisation)
    later = timezone.now() + timedelta(hours=1)
    window = maintenance.plan(locator, acme, later, "New disks")
    yield " (contracts|checks|alerts|destinations|deliveries)/", {"token": _token(shop)}
    yield " contracts/", {"id": draft.id, "service": locator.id, "form": "wsla", "file": LEVELS}
    yield " contracts/", {"suites": [locator.suites.first().id], "params": PARAMS}
    yield " contracts/.*/objectives/", {"metric": "response_time", "limit": "2 s"}
    yield " contracts/.*remove-objective/", {"name": "Fast"}
    yield "GET contracts/|/(end|check|credentials)/", {"id": active.id}
    yield " contracts/.*(accept|decline)/", {"id": proposed.id, "token": _token(acme)}
    yield " contracts/.*mandate/", {"id": proposed.id, "token": _token(lab)}
    yield " checks/", {"id": Check.objects.filter(monitor__contract=active).first().id}
    yield " monitoring/", {"id": locator.id, "window": window.id, "interface_path": "/a.wsdl"}
    yield " monitoring/", {"ends_at": (later + timedelta(hours=1)).isoformat()}
    yield " alerts/", {"id": Notice.objects.first().alert_id, "hours": 1}
    yield " destinations/", {"id": Destination.objects.get().id, "channel": "webhook"}
    yield " destinations/", {"address": host.endpoint("postage"), "code": "123456"}
    yield " deliveries/", {"id": Delivery.objects.get().id}


def _facets(acme):
    locator = _service("Locator")
    yield " facets/", {"id": locator.id, "text": contractors.EUROPE, "params": PARAMS}
    yield " suites/", {"id": StoredSuite.objects.get().id, "soft": {"locate": ["result.country"]}}
    yield " assertions/", {"id": Assertions.objects.get().id}
    yield " comparisons/", {"id": Comparison.objects.get().id}
    yield " recordings/", {"id": recordings.listen(_service("Abacus"), acme).id}


def _choices(shop):
    candidate, application = integrators.searched(shop).candidates.get(), Application.objects.get()
    conduct(candidate.run_id)
    yield " (searches|candidates|applications)/", {"token": _token(shop)}
    yield " searches/", {"id": candidate.search_id, "files": [integrators.WSDL.decode()]}
    yield " searches/", {"table": integrators.TABLE}
    yield " candidates/", {"id": candidate.id}
    yield " applications/", {"id": application.id, "component": application.searches.first().name}
    paths, contents = zip(*files_in(AGENCY), strict=True)
    yield " applications/", {"files": [each.decode() for each in contents], "paths": paths}


def _processes(shop):
    case = Case.objects.get()
    version, files = case.made_for, composers.loan_files(b"20000")
    link = version.process.partners.first().link
    yield " process", {"token": _token(shop), "text": composers.SMALL_LOAN.replace("small", "new")}
    yield " processes/", {"id": case.process_id, "file": repository.export(case.process)}
    yield " processes/", {"files": [e.decode() for _, e in files], "paths": [e for e, _ in files]}
    yield " process-versions/", {"id": version.id, "activity": "Assess", "link": link}
    yield " process-versions/", {"mode": "mocked", "aim": "branches"}
    yield " process-cases/", {"id": case.id, "version": version.id}
    yield " process-jobs/", {"id": Result.objects.get().job_id}
