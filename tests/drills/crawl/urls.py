"""The portal's routes, and an address for each error page that no link leads to."""

from django.shortcuts import render
from django.urls import include, path

ERRORS = ["400", "403", "403_csrf", "429", "500", "503"]
urlpatterns = [
    *(path(f"errors/{each}/", render, {"template_name": f"{each}.html"}) for each in ERRORS),
    path("", include("portal.urls")),
]
