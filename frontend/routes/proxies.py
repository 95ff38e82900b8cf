from django.urls import path

from frontend.api.proxies import Edges, ServiceProxies
from frontend.views import proxies

SERVICE = "services/<uuid:service_id>"

pages = [
    path("directory/dependencies/", proxies.graph, name="dependency_graph"),
    path(f"{SERVICE}/dependencies/", proxies.overview, name="dependencies"),
    path(
        f"{SERVICE}/dependencies/<uuid:target_id>/remove/", proxies.remove, name="remove_dependency"
    ),
    path(f"{SERVICE}/dependencies/<uuid:target_id>/stub/", proxies.stub, name="stub_dependency"),
    path(f"{SERVICE}/audition-credential/", proxies.issue_credential, name="audition_credential"),
    path(
        f"{SERVICE}/audition-credential/revoke/",
        proxies.revoke_credential,
        name="revoke_audition_credential",
    ),
    path(f"{SERVICE}/forwarding/", proxies.consent, name="forwarding"),
]
resources = [("dependencies", Edges, "dependency"), ("services", ServiceProxies, "proxied")]
