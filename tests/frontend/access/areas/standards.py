from tests.actors.providers import drafted, published
from tests.frontend.access.cast import ANYONE, BODY, NOBODY, OUTSIDER

READ, ACT = {"get": BODY}, {"post": BODY}
BODIES = BODY | OUTSIDER
EXPECTED = {
    "/standards/": {"get": ANYONE},
    "/standards/new/": {"get": BODIES, "post": BODIES},
    "/standards/{standard}/": {"get": ANYONE},
    "/standards/{unpublished}/": READ,
    "/standards/{standard}/edit/": READ | ACT,
    "/standards/{standard}/draft/": READ | ACT,
    "/standards/{unpublished}/delete/": READ | ACT,
    "/standards/{standard}/compare/": {"get": ANYONE},
    "/standards/{standard}/compare/?new={draft}": READ,
    "/versions/{version}/": {"get": ANYONE},
    "/versions/{draft}/": READ,
    "/versions/{draft}/claim/": {"get": NOBODY},
    "/versions/{draft}/edit/": READ | ACT,
    "/versions/{draft}/publish/": READ | ACT,
    "/versions/{draft}/discard/": READ | ACT,
    "/versions/{version}/deprecate/": READ | ACT,
    "/versions/{version}/withdraw/": READ | ACT,
    "/versions/{version}/implementers/": READ,
    "/versions/{version}/implementers.csv": READ,
    "/api/v1/standards/": {"get": ANYONE, "post": BODIES},
    "/api/v1/standards/certifiers/": {"get": ANYONE},
    "/api/v1/standards/{standard}/": {"get": ANYONE, "patch": BODY, "delete": BODY},
    "/api/v1/standards/{unpublished}/": READ,
    "/api/v1/standards/{standard}/versions/": {"get": ANYONE} | ACT,
    "/api/v1/versions/": {"get": ANYONE},
    "/api/v1/versions/{version}/": {"get": ANYONE, "patch": BODY, "delete": BODY},
    "/api/v1/versions/{draft}/": READ,
    "/api/v1/versions/{draft}/publish/": ACT,
    "/api/v1/versions/{version}/deprecate/": ACT,
    "/api/v1/versions/{version}/withdraw/": ACT,
    "/api/v1/versions/{version}/changes/?since={version}": {"get": ANYONE},
    "/api/v1/versions/{version}/changes/?since={draft}": READ,
    "/api/v1/versions/{version}/implementers/": READ,
    "/api/v1/versions/{version}/implementers/as/csv/": READ,
    "/api/v1/versions/{version}/failures/": READ,
}


def scene(cast):
    version = published(cast.body)
    return {
        "standard": version.standard_id,
        "version": version.id,
        "draft": drafted(cast.body, number="2.0").id,
        "unpublished": drafted(cast.body, name="Secret").standard_id,
    }
