from certification.selections import applications
from tests.actors.integrators import agency, on_offer, searched
from tests.frontend.access.cast import NOBODY, SIGNED_IN, SUBSCRIBER

ALL, READ, ACT = {"get": SIGNED_IN}, {"get": SUBSCRIBER}, {"post": SUBSCRIBER}
NEW = ALL | {"post": SIGNED_IN}
SEARCH, CANDIDATE = "/searches/{search}/", "/candidates/{candidate}/"
APPLICATION = "/applications/{application}/"
EXPECTED = {
    "/searches/": ALL,
    "/searches/new/": NEW,
    SEARCH: READ,
    f"{SEARCH}examples/": READ | ACT,
    **{f"{SEARCH}{each}/": ACT for each in ("repeat", "look-up", "delete")},
    f"{SEARCH}exhaustive.suite.yaml": READ,
    **{f"{CANDIDATE}{each}": READ for each in ("", "reduced.suite.yaml", "client.py")},
    **{f"{CANDIDATE}{each}/": ACT for each in ("test", "serve", "withdraw")},
    f"{CANDIDATE}credentials/": READ | ACT,
    "/applications/": ALL,
    "/applications/new/": NEW,
    APPLICATION: READ,
    f"{APPLICATION}files/": READ | ACT,
    **{f"{APPLICATION}{each}/": ACT for each in ("search", "delete")},
    f"/adapters/{'0' * 32}": {"get": NOBODY},
    f"/adapters/{'0' * 32}/orders": {"get": NOBODY},
    "/api/v1/searches/": NEW,
    f"/api/v1{SEARCH}": dict.fromkeys(("get", "patch", "delete"), SUBSCRIBER),
    f"/api/v1{SEARCH}repeat/": ACT,
    **{f"/api/v1{SEARCH}{each}/": READ for each in ("candidates", "best", "exhaustive-suite")},
    "/api/v1/candidates/": ALL,
    **{f"/api/v1{CANDIDATE}{each}": READ for each in ("", "client/", "reduced-suite/")},
    f"/api/v1{CANDIDATE}test/": ACT,
    f"/api/v1{CANDIDATE}credentials/": {"put": SUBSCRIBER},
    f"/api/v1{CANDIDATE}adapter/": ACT | {"delete": SUBSCRIBER},
    "/api/v1/applications/": NEW,
    f"/api/v1{APPLICATION}": dict.fromkeys(("get", "put", "delete"), SUBSCRIBER),
    f"/api/v1{APPLICATION}search/": ACT,
    f"/api/v1{APPLICATION}best/?component=hotel": READ,
    f"/api/v1{APPLICATION}drawing/": READ,
}


def scene(cast):
    on_offer(cast.provider, cast.examples)
    search = searched(cast.subscriber)
    return {
        "search": search.id,
        "candidate": search.candidates.get().id,
        "application": applications.upload(cast.subscriber, [("agency.zip", agency())]).id,
    }
