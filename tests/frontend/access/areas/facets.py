from certification.facets import recordings
from certification.facets.models import Assertions, Comparison
from tests.actors.contractors import EUROPE, offered
from tests.frontend.access.cast import ANYONE, NOBODY, PROVIDER, SIGNED_IN, SUBSCRIBER

OPEN, OWN = {"get": ANYONE}, {"get": SUBSCRIBER}
FORM = {"get": SIGNED_IN, "post": SIGNED_IN}
NO_TOKEN = "0" * 32
EXPECTED = {
    "/services/{service}/facet/": OPEN,
    "/services/{service}/facet/add/": FORM,
    "/services/{service}/facet/record/": FORM,
    "/services/{service}/facet/listen/": FORM,
    "/services/{service}/facet/matrix/": OPEN | {"post": SIGNED_IN},
    "/services/{service}/facet/facet.xml": OPEN,
    "/services/{service}/facet.zip": OPEN,
    "/services/{service}/service.wsdl": OPEN,
    "/suites/{shared}/": OPEN,
    "/suites/{shared}/edit/": {"get": PROVIDER, "post": PROVIDER},
    "/suites/{suite}/soft/": {"post": SUBSCRIBER},
    "/suites/{suite}/smaller/": OWN | {"post": SUBSCRIBER},
    "/comparisons/{comparison}/": OWN,
    "/recordings/{recording}/": OWN,
    "/recordings/{recording}/finish/": {"post": SUBSCRIBER},
    "/recordings/{recording}/discard/": {"post": SUBSCRIBER},
    f"/recording-proxy/{NO_TOKEN}": {"get": NOBODY},
    f"/recording-proxy/{NO_TOKEN}/": {"get": NOBODY},
    "/api/v1/facets/": OPEN,
    "/api/v1/facets/{service}/": OPEN,
    **{f"/api/v1/facets/{{service}}/{each}/": OPEN for each in ("matrix", "archive", "wsdl")},
    **{
        f"/api/v1/facets/{{service}}/{each}/": {"post": SIGNED_IN}
        for each in ("add", "record", "listen", "compare")
    },
    "/api/v1/comparisons/": OPEN,
    "/api/v1/comparisons/{comparison}/": OWN,
    "/api/v1/suites/{suite}/soft/": {"post": SUBSCRIBER},
    "/api/v1/suites/{suite}/smaller/": OWN | {"post": SUBSCRIBER},
    "/api/v1/recordings/": {"get": SIGNED_IN},
    "/api/v1/recordings/{recording}/": OWN,
    "/api/v1/recordings/{recording}/finish/": {"post": SUBSCRIBER},
    "/api/v1/recordings/{recording}/discard/": {"post": SUBSCRIBER},
}
for kind, part in (("suites", "{suite}"), ("assertions", "{assertions}")):
    EXPECTED |= {
        f"/{kind}/{part}/": OWN,
        f"/{kind}/{part}/edit/": OWN | {"post": SUBSCRIBER},
        f"/{kind}/{part}/remove/": {"post": SUBSCRIBER},
        f"/{kind}/{part}/text.yaml": OWN,
        f"/{kind}/{part}/facet.zip": OWN,
        f"/api/v1/{kind}/": OPEN,
        f"/api/v1/{kind}/{part}/": OWN | {"patch": SUBSCRIBER, "delete": SUBSCRIBER},
        f"/api/v1/{kind}/{part}/text/": OWN,
        f"/api/v1/{kind}/{part}/archive/": OWN,
    }


def scene(cast):
    service = offered(cast.provider, cast.examples.endpoint("locator"))
    own = {"service": service, "owner": cast.subscriber.organisation, "name": "Ours"}
    own["release"] = service.release
    service.suites.update(release=service.release)
    shared, suite = service.suites.get(), service.suites.create(text=EUROPE, **own)
    counts = {"cases": 1, "strong": 0, "soft": 0, "untested": 0, "release": service.release}
    cell = Comparison.objects.create(suite=shared, organisation=suite.owner, **counts)
    return {
        "service": service.id,
        "shared": shared.id,
        "suite": suite.id,
        "assertions": Assertions.objects.create(text="levels: Ours", **own).id,
        "comparison": cell.id,
        "recording": recordings.listen(service, cast.subscriber).id,
    }
