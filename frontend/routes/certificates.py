from django.urls import path

from frontend.api.certificates import Certificates
from frontend.views import certificates

pages = [
    path("certificates/<uuid:certificate_id>/", certificates.certificate, name="certificate"),
    path(".well-known/jwks.json", certificates.keys, name="keys"),
]
resources = [("certificates", Certificates, "certificate")]
