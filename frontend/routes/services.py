from django.urls import path

from frontend.api.services import Services
from frontend.views import pipeline, services

pages = [
    path("services/", services.dashboard, name="dashboard"),
    path("services/new/", services.submit, name="submit"),
    path("services/<uuid:service_id>/", services.detail, name="service"),
    path("services/<uuid:service_id>/edit/", services.edit, name="edit"),
    path("services/<uuid:service_id>/pipeline/", pipeline.pipeline, name="pipeline"),
    path("versions/<uuid:version_id>/claim/", services.submit, name="claim"),
    path("services/<uuid:service_id>/certify/", services.certify, name="certify"),
    path("services/<uuid:service_id>/retire/", services.retire, name="retire"),
    path("services/<uuid:service_id>/prove/", services.prove, name="prove"),
    path("services/<uuid:service_id>/run/", services.run_again, name="run_again"),
    path("services/<uuid:service_id>/forget/", services.forget_values, name="forget_values"),
]
resources = [("services", Services, "service")]
