from certification.mocks.measuring import request_measurement
from registry.services.listing import set_status
from registry.services.models import Status
from tests.actors.providers import claimed, drafted, published, reading, submitted
from tests.frontend.access.cast import ANYONE, BODY, NOBODY, PROVIDER

DRAWING = ("zones.puml", b"@startuml\n[*] --> ready\nready --> ready : zones\n@enduml\n")
PAGES = ["", "warnings/", "operations/1/", "requirements/", "suites/", "suites/1.yaml"]
PAGES += ["protocols/", "protocols/1/"]
FORMS = ["requirements/edit/", "profiles/edit/", "files/edit/", "mock/", "strength/"]
FORMS += ["protocols/new/", "protocols/1/edit/", "protocols/1/labels/"]
PARTS = ["operations/", "operations/1/", "warnings/", "files/", "profiles/", "suites/"]
PARTS += ["suites/1/as/yaml/", "protocols/1/as/puml/"]


def every_route(holder, readers, owners):
    pages, api = f"/{holder}/specification/", f"/api/v1/{holder}/"
    read, own = {"get": readers}, {"get": owners}
    return {
        f"/{holder}/specification.zip": read,
        **{pages + each: read for each in PAGES},
        **{pages + each: own | {"post": owners} for each in FORMS},
        f"{pages}files/": own,
        f"{pages}mock/trial/": {"post": owners},
        f"{api}mock/trial/": own | {"post": owners},
        f"{pages}protocols/new/preview/": {"post": owners},
        f"{pages}protocols/1/preview/": {"post": owners},
        **{api + each: read for each in PARTS},
        f"{api}requirements/": read | {"patch": owners},
        f"{api}protocols/": read | {"post": owners},
        f"{api}protocols/1/": read | {"put": owners},
        f"{api}protocols/1/labels/": own | {"patch": owners},
        f"{api}sources/": own | {"patch": owners},
        f"{api}mock/": own | {"post": owners},
        f"{api}strength/": own | {"post": owners},
    }


def some_routes(holder, readers, owners):
    """All pass through the same two gates."""
    chosen = ("specification.zip", "/files/", "/files/edit/", "/mock/", "/sources/")
    found = every_route(holder, readers, owners).items()
    return {address: methods for address, methods in found if address.endswith(chosen)}


EXPECTED = {
    **every_route("services/{listed}", PROVIDER, PROVIDER),
    **every_route("versions/{draft}", BODY, BODY),
    **some_routes("services/{pending_and_open}", PROVIDER, PROVIDER),
    **some_routes("services/{listed_and_open}", ANYONE, PROVIDER),
    **some_routes("services/{claimant}", ANYONE, NOBODY),
    **some_routes("versions/{published}", ANYONE, BODY),
    f"/mocks/audition-{'0' * 32}": {"get": NOBODY},
    f"/mocks/audition-{'0' * 32}/orders": {"get": NOBODY},
}


def listed(service):
    set_status(service, Status.LISTED)
    return service.id


def scene(cast):
    endpoint, files = cast.examples.endpoint("postage"), reading("postage", DRAWING)
    version, service = published(cast.body, files), submitted(cast.provider, endpoint, files)
    for each in (version, service):
        request_measurement(each.specification)
    return {
        "listed": listed(service),
        "pending_and_open": submitted(cast.provider, endpoint, files, public_files=True).id,
        "listed_and_open": listed(submitted(cast.provider, endpoint, files, public_files=True)),
        "claimant": listed(claimed(cast.provider, version, endpoint)),
        "published": version.id,
        "draft": drafted(cast.body, files, "2.0").id,
    }
