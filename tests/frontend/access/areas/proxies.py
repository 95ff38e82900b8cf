from certification.proxies.dependencies import name_dependency
from tests.actors.providers import body, published, submitted
from tests.frontend.access.cast import ANYONE, PROVIDER

PAGES, API = "/services/{service}/", "/api/v1/services/{service}/"
POSTED = ["dependencies/{target}/remove/", "dependencies/{target}/stub/", "forwarding/"]
POSTED += ["audition-credential/", "audition-credential/revoke/"]

# A proxy is admitted by its address: see tests/drills/test_proxies.py.
EXPECTED = {
    "/directory/dependencies/": {"get": ANYONE},
    "/api/v1/dependencies/": {"get": ANYONE},
    f"{PAGES}dependencies/": {"get": PROVIDER, "post": PROVIDER},
    **{PAGES + each: {"post": PROVIDER} for each in POSTED},
    f"{API}dependencies/": {"get": PROVIDER, "post": PROVIDER},
    API + "dependencies/{target}/": {"put": PROVIDER, "delete": PROVIDER},
    f"{API}audition-credential/": {"post": PROVIDER, "delete": PROVIDER},
    f"{API}forwarding/": {"get": PROVIDER, "put": PROVIDER},
}


def scene(cast):
    service = submitted(cast.provider, cast.examples.endpoint("postage"))
    version = published(body("Hoteliers"))
    name_dependency(service, str(version.id))
    return {"service": service.id, "target": version.id}
