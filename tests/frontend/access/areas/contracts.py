from datetime import timedelta

from django.utils import timezone

from certification.alerts import destinations
from certification.alerts.models import Alert
from certification.contracts import maintenance
from tests.actors.contractors import drafted, offered, proposed, reported
from tests.frontend.access.cast import CERTIFIER, PROVIDER, SIGNED_IN, SUBSCRIBER

SIDES = PROVIDER | SUBSCRIBER
PARTIES = SIDES | CERTIFIER
READ, ALL = {"get": PARTIES}, {"get": SIGNED_IN}
OWN, PROVIDERS = {"post": SUBSCRIBER}, {"post": PROVIDER}
PAGE, API = "/contracts/{contract}/", "/api/v1/contracts/{contract}/"
DRAFT, API_DRAFT = "/contracts/{draft}/", "/api/v1/contracts/{draft}/"
MONITORING, API_MONITORING = "/services/{service}/monitoring/", "/api/v1/monitoring/{service}/"
EXPECTED = {
    "/contracts/": ALL,
    "/services/{service}/contract/": ALL | {"post": SIGNED_IN},
    "/services/{service}/ask/": {"post": SIGNED_IN},
    PAGE: READ,
    f"{PAGE}credentials/": {"get": SUBSCRIBER} | OWN,
    f"{PAGE}levels.wsla": READ,
    f"{PAGE}1.suite.yaml": READ,
    f"{PAGE}report/": READ,
    f"{PAGE}accept/": PROVIDERS,
    f"{PAGE}end/": {"post": SIDES},
    f"{PAGE}take-on/": {"post": CERTIFIER},
    DRAFT: {"get": SUBSCRIBER},
    f"{DRAFT}edit/": {"get": SUBSCRIBER} | OWN,
    f"{DRAFT}levels/": {"get": SUBSCRIBER} | OWN,
    "/checks/{check}/": READ,
    MONITORING: {"get": PROVIDER} | PROVIDERS,
    f"{MONITORING}retest/": PROVIDERS,
    f"{MONITORING}prove/": PROVIDERS,
    MONITORING + "{window}/end/": PROVIDERS,
    "/alerts/": ALL,
    "/alerts/banner/": ALL,
    "/alerts/{alert}/": {"get": SIDES, "post": SIDES},
    "/alerts/{alert}/acknowledge/": {"post": SIDES},
    "/alerts/addresses/": ALL | {"post": SIGNED_IN},
    "/alerts/addresses/{destination}/remove/": OWN,
    "/alerts/deliveries/{delivery}/retry/": OWN,
    "/api/v1/contracts/": ALL | {"post": SIGNED_IN},
    API: READ,
    API_DRAFT: dict.fromkeys(("get", "put", "delete"), SUBSCRIBER),
    f"{API_DRAFT}objectives/": {"get": SUBSCRIBER} | OWN,
    **{
        f"{API_DRAFT}{action}/": OWN
        for action in ("remove-objective", "levels", "baseline", "trials", "propose")
    },
    **{f"{API}{part}/": READ for part in ("levels/yaml", "history", "series", "report")},
    f"{API}accept/": PROVIDERS,
    f"{API}decline/": {"post": PARTIES},  # the empty request is refused before the role is
    f"{API}end/": {"post": PARTIES},
    f"{API}check/": {"post": SIDES},
    f"{API}credentials/": OWN,
    f"{API}mandate/": {"post": CERTIFIER, "delete": CERTIFIER | SUBSCRIBER},
    "/api/v1/checks/": ALL,
    "/api/v1/checks/{check}/": READ,
    "/api/v1/monitoring/": ALL,
    API_MONITORING: {"get": PROVIDER},
    f"{API_MONITORING}offer/": ALL | {"patch": PROVIDER},
    f"{API_MONITORING}ask/": {"post": SIGNED_IN},
    f"{API_MONITORING}maintenance/": {"get": PROVIDER} | PROVIDERS,
    API_MONITORING + "maintenance/{window}/": {"delete": PROVIDER},
    f"{API_MONITORING}interface/": {"put": PROVIDER},
    f"{API_MONITORING}proof/": {"get": PROVIDER} | PROVIDERS,
    f"{API_MONITORING}retest/": PROVIDERS,
    "/api/v1/alerts/": ALL,
    "/api/v1/alerts/{alert}/": {"get": SIDES},
    "/api/v1/alerts/{alert}/acknowledge/": {"post": SIDES},
    "/api/v1/alerts/{alert}/mute/": {"post": SIDES},
    "/api/v1/destinations/": ALL | {"post": SIGNED_IN},
    "/api/v1/destinations/{destination}/": {"get": SUBSCRIBER, "delete": SUBSCRIBER},
    "/api/v1/destinations/{destination}/confirm/": OWN,
    "/api/v1/destinations/{destination}/resend/": OWN,
    "/api/v1/deliveries/": ALL,
    "/api/v1/deliveries/{delivery}/": {"get": SUBSCRIBER},
    "/api/v1/deliveries/{delivery}/retry/": OWN,
}


def scene(cast):
    service = offered(cast.provider, cast.examples.endpoint("locator"))
    contract = proposed(service, cast.subscriber, certifier=cast.certifier.organisation)
    reported(2, outage="It is gone.")
    destination = destinations.add(cast.subscriber, "email", "oncall@example.org")
    window = maintenance.plan(service, cast.provider, timezone.now() + timedelta(hours=1), "Disks")
    return {
        "service": service.id,
        "contract": contract.id,
        "draft": drafted(service, cast.subscriber).id,
        "check": contract.monitor.checks.first().id,
        "window": window.id,
        "alert": Alert.objects.get().id,
        "destination": destination.id,
        "delivery": destination.deliveries.get().id,
    }
