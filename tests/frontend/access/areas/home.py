from tests.frontend.access.cast import ANYONE, SIGNED_IN

EXPECTED = {
    "/search/?q=postage": {"get": ANYONE},
    "/verify/": {"get": ANYONE, "post": ANYONE},
    "/api/v1/home/": {"get": SIGNED_IN},
    "/api/v1/search/?q=postage": {"get": ANYONE},
    "/api/v1/verification/": {"post": ANYONE},
    "/api/v1/jobs/": {"get": SIGNED_IN},
}


def scene(cast):
    return {}
