from tests.actors.providers import submitted
from tests.frontend.access.cast import ANYONE, PROVIDER, SIGNED_IN

# A UDDI call is admitted by its authInfo, and a refusal is a SOAP fault: see tests/registry/uddi.
EXPECTED = {
    "/uddi/": {"get": SIGNED_IN},
    "/uddi/inquiry": {"post": ANYONE},
    "/uddi/publication": {"post": ANYONE},
    "/uddi/security": {"post": ANYONE},
    "/uddi/files/{specification}.zip": {"get": PROVIDER},
    "/uddi/files/{specification}/postage.wsdl": {"get": PROVIDER},
    "/services/{service}/categories/": {"get": PROVIDER, "post": PROVIDER},
    "/api/v1/uddi-entries/": {"get": SIGNED_IN},
    "/api/v1/categories/": {"get": ANYONE},
    "/api/v1/services/{service}/categories/": {"get": PROVIDER, "put": PROVIDER},
}


def scene(cast):
    service = submitted(cast.provider, cast.examples.endpoint("postage"))
    return {"service": service.id, "specification": service.specification_id}
