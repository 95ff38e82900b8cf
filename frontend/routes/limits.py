from django.urls import path

from certification.limits.models import HostLimit, Plan
from frontend.api import limits as api
from frontend.api import operator_limits
from frontend.views import limits

OPERATOR = "operator/limits/"

pages = [
    path("usage/", limits.own_usage, name="usage"),
    path("services/<uuid:service_id>/limits/", limits.of_service, name="service_limits"),
    path(
        "services/<uuid:service_id>/limits/<uuid:subscriber_id>/",
        limits.of_subscriber,
        name="subscriber_limits",
    ),
    path(OPERATOR, limits.defaults, name="operator_limits"),
    path(f"{OPERATOR}plans/new/", limits.plan, name="operator_plan"),
    path(f"{OPERATOR}plans/<uuid:row_id>/", limits.plan, name="operator_plan"),
    path(
        f"{OPERATOR}plans/<uuid:row_id>/remove/", limits.remove, {"model": Plan}, name="remove_plan"
    ),
    path(f"{OPERATOR}hosts/new/", limits.host, name="operator_host"),
    path(f"{OPERATOR}hosts/<uuid:row_id>/", limits.host, name="operator_host"),
    path(
        f"{OPERATOR}hosts/<uuid:row_id>/remove/",
        limits.remove,
        {"model": HostLimit},
        name="remove_host",
    ),
    path(f"{OPERATOR}organisations/", limits.enrolments, name="operator_enrolments"),
    path(f"{OPERATOR}organisations/<uuid:organisation_id>/", limits.enrol, name="enrol"),
]
resources = [
    ("usage", api.OwnUsage, "usage"),
    ("limits", api.ServiceLimits, "service-limit"),
    ("operator/limits", operator_limits.DefaultLimits, "operator-limit"),
    ("operator/plans", operator_limits.Plans, "operator-plan"),
    ("operator/hosts", operator_limits.Hosts, "operator-host"),
    ("operator/enrolments", operator_limits.Enrolments, "operator-enrolment"),
]
