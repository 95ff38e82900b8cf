from django.urls import path, re_path
from drf_spectacular.views import SpectacularAPIView
from rest_framework.routers import DefaultRouter

from frontend.api import errors, views

app_name = "api"

router = DefaultRouter(use_regex_path=False)
router.include_format_suffixes = False
router.register("services", views.Services, "service")
router.register("runs", views.Runs, "run")
router.register("certificates", views.Certificates, "certificate")

urlpatterns = [
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    *router.urls,
    re_path("", errors.not_found),
]
