from django.urls import path

from frontend.api.certificates import Certificates, Keys
from frontend.views import certificates

CERTIFICATE = "certificates/<uuid:certificate_id>/"

pages = [
    path("certificates/", certificates.overseen, name="certificates"),
    path(CERTIFICATE, certificates.certificate, name="certificate"),
    path(f"{CERTIFICATE}certificate.jws", certificates.statement, name="certificate_jws"),
    path(f"{CERTIFICATE}certificate.pdf", certificates.document, name="certificate_pdf"),
    path(f"{CERTIFICATE}badge.svg", certificates.certificate_badge, name="certificate_badge"),
    path(f"{CERTIFICATE}evidence/", certificates.evidence, name="certificate_evidence"),
    *(
        path(f"{CERTIFICATE}{act}/", certificates.oversee, {"act": act}, name=f"certificate_{act}")
        for act in certificates.ACTS
    ),
    path("services/<uuid:service_id>/badge.svg", certificates.service_badge, name="service_badge"),
    path(
        "services/<uuid:service_id>/certificate/", certificates.latest, name="service_certificate"
    ),
    path(".well-known/jwks.json", certificates.keys, name="keys"),
    path("operator/keys/", certificates.operator_keys, name="operator_keys"),
]
resources = [("certificates", Certificates, "certificate"), ("keys", Keys, "key")]
