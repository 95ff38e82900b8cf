"""Uses a portal as each role would, until every table has rows. Needs Django to be set up."""

from datetime import timedelta
from functools import partial
from unittest.mock import patch

from allauth.account.models import EmailAddress
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP
from django.test import Client
from django.utils import timezone

from certification.alerts import destinations
from certification.certificates import oversight, signing
from certification.certificates.evidence import publish_evidence
from certification.contracts import consent, interfaces, maintenance, monitors, trials
from certification.engine.options import Options
from certification.facets import keeping, matrix, minimising, recordings
from certification.limits import setting
from certification.limits.models import Defaults, HostLimit, Plan
from certification.mocks import hosting, measuring
from certification.mocks.trials import request_trial
from certification.processes import isolating, partnering, testing
from certification.proxies import dependencies, routing
from certification.reviews import deciding, library
from certification.runs.conduct import conduct
from certification.runs.replays import request_replay
from certification.selections import applications, ranking
from portal.accounts import capacities, domains, invitations
from portal.demo.examples.host import ExampleHost
from portal.demo.seeding import reading_of
from registry.services import control
from registry.services.proxies import issue_credential
from registry.services.submission import keep_inputs
from registry.specifications import derived, uploads
from registry.uddi.categories import set_categories
from tests.actors import certifiers, composers, contractors, integrators, members, providers
from tests.certification.facets.test_relaying import LOCATE
from tests.certification.facets.using import LEVELS, work
from tests.registry.uddi import clients as uddi
from tests.stored.facts import CREDENTIALS, PARAMS, PASSWORD, SECOND_FACTOR, SECRET

MANIFEST = b"{name: Address locator, safe: [locate, countryName], parameters: [pin]}"


def fill(*ports):
    """Of two hosts of the examples, since a provider's quota holds for a whole host."""
    host, rationed = map(ExampleHost, ports)
    operator, acme, shop = members.an_operator(), *map(providers.provider, ("Acme", "Shop"))
    with patch("certification.runs.purposes.Options", partial(Options, max_calls=150)):
        _accounts(acme, shop)
        locator = _own_specifications(host, acme)
        signing.rotate(operator)
        _programme(host, acme)
        _contracts(host, locator, acme, shop)
        _choices(host, acme, shop)
        _processes(shop)
        _directory(locator, acme, shop)
        _limits(rationed, operator, acme, shop)


def _accounts(acme, shop):
    acme.set_password(PASSWORD)
    acme.save()
    EmailAddress.objects.create(user=acme, email=acme.email, verified=True, primary=True)
    TOTP.activate(shop, SECOND_FACTOR)
    RecoveryCodes.activate(shop)
    members.colleague(acme, "viewer")
    invitations.invite(acme, "member")
    domains.claim_domain(shop, "shop.example")
    capacities.ask(shop, "certifier", "We test for others too.")
    uploads.keep(acme, [("notes.txt", "Zażółć".encode("utf-16"))])


def _own_specifications(host, acme):
    faulty = providers.submitted(acme, host.endpoint("postage-overcharges"), name="Faulty rates")
    conduct(request_replay(providers.auditioned(faulty).findings.first(), acme).id)
    control.proof_for(faulty)
    issue_credential(faulty, acme)
    hosting.mock_of(faulty.specification)
    composers.conducted(measuring.request_measurement(faulty.specification))
    derived.export_of(faulty.specification, "suites", 1, "yaml")
    details = {"name": "Locator", "credentials": CREDENTIALS, "params": PARAMS}
    address = f"{host.endpoint('locator')}?code={SECRET}"
    reading = reading_of(*(dict(providers.files("locator")) | {"audition.yaml": MANIFEST}).items())
    locator = providers.submitted(acme, address, reading, public_files=True, **details)
    keep_inputs(locator, {"locate": '{"address": "79.20.1.1"}'})
    publish_evidence(providers.auditioned(locator).certificate, acme, True)
    dependencies.name_dependency(faulty, str(locator.id))
    routing.set_consent(locator, acme, True)
    return locator


def _programme(host, acme):
    guild, lab = providers.body(), certifiers.certifier()
    version = certifiers.programme(lab, publisher=guild)
    composers.conducted(request_trial(version.specification, "Zones"))
    providers.drafted(guild, providers.reading("locator"), "0.1", "Locating")
    claim = partial(providers.claimed, acme, version, profile="Zones")
    review = certifiers.applied(claim(host.endpoint("postage"), name="Parcel rates"))
    library.add(review, lab, [("spot.yaml", certifiers.SPOT_CHECKS)])
    deciding.write(certifiers.settled(review), lab, "Are prices in euros?")
    deciding.write(review, acme, "They are: €, not zł.")
    certificate = certifiers.approved(review, lab)
    oversight.suspend(certificate, lab, "A complaint is looked into.")
    oversight.reinstate(certificate, lab, "It was unfounded.")
    certifiers.applied(claim(host.endpoint("postage-overcharges"), name="Cheap rates"))


def _contracts(host, locator, acme, shop):
    consent.set_offer(locator, acme, "open", False, 10)
    keeping.add(locator, acme, text=contractors.EUROPE, is_shared=True)
    keeping.add(locator, acme, text=LEVELS)
    matrix.compare(locator, acme)
    trials.try_contract(contractors.drafted(locator, shop, params=PARAMS), shop)
    work()
    composers.conducted(minimising.request(locator.suites.get(), acme))
    destinations.add(shop, "webhook", f"http://127.0.0.1:{host.port}/hooks/{SECRET}")
    supplies = {"credentials": CREDENTIALS, "params": PARAMS}
    contractors.proposed(locator, shop, "5 s", name="Checkout", interval=10, **supplies)
    contractors.checked()
    contractors.reported(2, outage="The locator did not answer.")
    monitors.follow_certificates()
    interfaces.claim_due()
    maintenance.plan(locator, acme, timezone.now() + timedelta(seconds=1), "New disks")
    recording = recordings.listen(locator, shop)
    passed = Client().post(recording.address, LOCATE, "text/xml", headers={"x-key": SECRET})
    assert passed.status_code == 200, passed.text


def _choices(host, acme, shop):
    integrators.on_offer(acme, host)
    ranking.index_newly_listed()
    integrators.settled(shop)
    applications.upload(shop, [("agency.zip", integrators.agency())])
    work()


def _processes(shop):
    version = composers.uploaded(shop)
    composers.conducted(testing.run(version, shop))
    isolating.isolate(version, "Assess")
    partnering.set_partner(partnering.partners_of(version)[0], "mocked")


def _directory(locator, acme, shop):
    set_categories(locator, ["Geography"])
    shop.organisations.update(domain="shop.example")
    ours, theirs = uddi.Uddi(shop), uddi.Uddi(acme)
    kind = uddi.ref("keyGenerator", "uddi:uddi.org:categorization:types")
    key = "uddi:shop.example:keygenerator"
    ours.save("tModel", uddi.tag("tModel", uddi.name("Keys"), uddi.bag(kind), tModelKey=key))
    offer = locator.template.parent
    keys = {"serviceKey": offer.key, "businessKey": offer.parent.key}
    firm = ours.save("business", uddi.business("Shop", uddi.tag("businessService", **keys)))
    peers = uddi.ref("peer-peer", "uddi:uddi.org:relationships", "Partner")
    ends = uddi.tag("fromKey", firm), uddi.tag("toKey", offer.parent.key)
    for side in (ours, theirs):
        side.call("add_publisherAssertions", uddi.tag("publisherAssertion", *ends, peers))


def _limits(host, operator, acme, shop):
    """The last run spends its day's calls, and so is left paused."""
    setting.set_limits(operator, Defaults.current(), {"runs_at_once": 4})
    setting.set_limits(operator, HostLimit(), {"host": "127.0.0.1:1", "host_rate": 0.1})
    plan = setting.set_limits(operator, Plan(), {"name": "Gold", "user_daily": 1_000_000})
    setting.enrol(operator, shop.organisation, plan)
    service = providers.submitted(acme, host.endpoint("postage"), name="Rationed rates")
    setting.limit_service(acme, service, {"service_daily": 120})
    setting.limit_subscriber(acme, service, shop.organisation, {"subscriber_rate": 2.5})
    conduct(service.runs.get().id)
