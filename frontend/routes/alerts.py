from django.urls import path

from frontend.api.alerts import Alerts, Deliveries, Destinations
from frontend.views import alerts

pages = [
    path("alerts/", alerts.alerts, name="alerts"),
    path("alerts/banner/", alerts.banner, name="alert_banner"),
    path("alerts/<uuid:alert_id>/", alerts.detail, name="alert"),
    path("alerts/<uuid:alert_id>/acknowledge/", alerts.acknowledge, name="acknowledge"),
    path("alerts/addresses/", alerts.addresses, name="destinations"),
    path(
        "alerts/addresses/<uuid:destination_id>/<slug:action>/",
        alerts.change_address,
        name="change_destination",
    ),
    path("alerts/deliveries/<uuid:delivery_id>/retry/", alerts.retry, name="retry_delivery"),
]
resources = [
    ("alerts", Alerts, "alert"),
    ("destinations", Destinations, "destination"),
    ("deliveries", Deliveries, "delivery"),
]
