import pytest

from certification.engine.bindings.rest.binding import RestBinding
from tests.registry.descriptions.formats.openapi.samples import read


@pytest.mark.parametrize(
    ("head", "endpoint", "missing"),
    [
        ("swagger: '2.0'\nbasePath: /v1", "http://h", "/v1"),
        ("swagger: '2.0'\nbasePath: /v1/", "http://h/shop/v1/?a=b", ""),
        ("swagger: '2.0'\nbasePath: /", "http://h", ""),
        ("openapi: 3.0.3", "http://h", ""),
        ("openapi: 3.0.3\nservers: [{url: 'https://a.example'}]", "http://h", ""),
        (
            "openapi: 3.0.3\nservers: [{url: '{s}://a/api/{v}', variables: {v: {default: v2}}}]",
            "http://h/api",
            "/api/v2",
        ),
    ],
)
def test_a_base_path_is_named_where_the_endpoint_lacks_it(head, endpoint, missing):
    interface = read(f"{head}\npaths: {{/a: {{get: {{}}}}}}")
    assert RestBinding(interface, endpoint).missing_base_path == missing
