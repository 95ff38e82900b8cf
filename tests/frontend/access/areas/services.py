from tests.actors.providers import claimed, published, submitted
from tests.frontend.access.areas.specifications import listed
from tests.frontend.access.cast import ANYONE, NOBODY, PROVIDER, SIGNED_IN

READ, ACT = {"get": PROVIDER}, {"post": PROVIDER}
EXPECTED = {
    "/services/": {"get": SIGNED_IN},
    "/services/new/": {"get": SIGNED_IN, "post": SIGNED_IN},
    "/versions/{version}/claim/": {"get": SIGNED_IN, "post": SIGNED_IN},
    "/services/{pending}/": READ,
    "/services/{listed}/": {"get": ANYONE},
    "/services/{listed}/edit/": READ | ACT,
    "/services/{listed}/pipeline/": READ,
    "/services/{listed}/prove/": ACT,
    "/services/{listed}/run/": ACT,
    "/services/{listed}/forget/": ACT,
    "/services/{listed}/retire/": READ | ACT,
    "/services/{listed}/certify/": {"get": NOBODY},  # it claims no body's version
    "/services/{claimant}/certify/": READ | ACT,
    "/api/v1/services/": {"get": ANYONE, "post": SIGNED_IN},
    "/api/v1/services/{pending}/": READ,
    "/api/v1/services/{listed}/": {"get": ANYONE, "patch": PROVIDER, "delete": PROVIDER},
    "/api/v1/services/{listed}/proof/": READ | ACT,
    "/api/v1/services/{listed}/runs/": READ | ACT,
    "/api/v1/services/{listed}/inputs/": READ | ACT,
    "/api/v1/services/{claimant}/certification/": ACT,
}


def scene(cast):
    endpoint, version = cast.examples.endpoint("postage"), published(cast.body)
    return {
        "version": version.id,
        "pending": submitted(cast.provider, endpoint).id,
        "listed": listed(submitted(cast.provider, endpoint)),
        "claimant": listed(claimed(cast.provider, version, endpoint)),
    }
