from certification.reviews import library
from certification.reviews.dossier import Dossier
from tests.actors.certifiers import SPOT_CHECKS, applied, approved, programme, waived
from tests.actors.providers import claimed
from tests.frontend.access.cast import ANYONE, CERTIFIER, OPERATOR, OUTSIDER, PROVIDER, SIGNED_IN

PARTIES, OVERSEERS, CERTIFIERS = PROVIDER | CERTIFIER, CERTIFIER | OPERATOR, CERTIFIER | OUTSIDER
PUBLIC = {"get": ANYONE}
ACTS = ("suspend", "reinstate", "revoke")


def form(roles):
    return {"get": roles, "post": roles}


EXPECTED = {
    "/certificates/": {"get": SIGNED_IN},
    "/certificates/{certificate}/": PUBLIC,
    "/certificates/{certificate}/certificate.jws": PUBLIC,
    "/certificates/{certificate}/certificate.pdf": PUBLIC,
    "/certificates/{certificate}/badge.svg": PUBLIC,
    "/certificates/{certificate}/evidence/": form(PROVIDER),
    **{f"/certificates/{{certificate}}/{act}/": form(OVERSEERS) for act in ACTS},
    "/services/{service}/badge.svg": PUBLIC,
    "/services/{service}/certificate/": PUBLIC,
    "/.well-known/jwks.json": PUBLIC,
    "/operator/keys/": form(OPERATOR),
    "/reviews/": {"get": SIGNED_IN},
    "/reviews/routine/": form(SIGNED_IN),
    "/reviews/{review}/": {"get": PARTIES},
    "/reviews/{review}/write/": form(PARTIES),
    **{
        f"/reviews/{{review}}/{act}/": form(CERTIFIER)
        for act in ("approve", "reject", "waive", "run", "add")
    },
    "/reviews/{review}/waivers/{point}/withdraw/": {"post": CERTIFIER},
    "/reviews/{review}/additions/{material}/remove/": {"post": CERTIFIER},
    "/library/": form(CERTIFIERS),
    "/library/{material}.zip": {"get": CERTIFIER},
    "/library/{material}/remove/": form(CERTIFIER),
    "/api/v1/certificates/": PUBLIC,
    "/api/v1/certificates/{certificate}/": PUBLIC,
    "/api/v1/certificates/{certificate}/evidence/": {"get": PARTIES},
    "/api/v1/certificates/{certificate}/publicity/": {"post": PROVIDER},
    **{f"/api/v1/certificates/{{certificate}}/{act}/": {"post": OVERSEERS} for act in ACTS},
    "/api/v1/keys/": form(OPERATOR),
    "/api/v1/reviews/": {"get": SIGNED_IN},
    "/api/v1/reviews/{review}/": {"get": PARTIES},
    "/api/v1/reviews/{review}/evidence/": {"get": PARTIES},
    "/api/v1/reviews/{review}/attempts/": {"get": PARTIES, "post": CERTIFIER},
    "/api/v1/reviews/{review}/messages/": form(PARTIES),
    **{
        f"/api/v1/reviews/{{review}}/{act}/": {"post": CERTIFIER}
        for act in ("approve", "reject", "waivers", "additions")
    },
    "/api/v1/reviews/{review}/waivers/{point}/": {"delete": CERTIFIER},
    "/api/v1/reviews/{review}/additions/{material}/": {"delete": CERTIFIER},
    "/api/v1/materials/": {"get": SIGNED_IN, "post": CERTIFIERS},
    "/api/v1/materials/{material}/": {"get": CERTIFIER, "delete": CERTIFIER},
    "/api/v1/materials/{material}/files/": {"get": CERTIFIER},
}


def scene(cast):
    version = programme(cast.certifier, publisher=cast.body)
    service = claimed(cast.provider, version, cast.examples.endpoint("postage"), profile="Zones")
    certificate = approved(applied(service), cast.certifier)
    review = waived(applied(service), cast.certifier)
    material = library.shelve(cast.certifier, [("spot.yaml", SPOT_CHECKS)])
    review.materials.add(material)
    return {
        "service": service.id,
        "certificate": certificate.id,
        "review": review.id,
        "material": material.id,
        "point": Dossier(review).parts[0].points[0].id,
    }
