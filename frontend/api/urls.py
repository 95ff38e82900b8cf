from django.urls import path, re_path
from rest_framework.routers import DefaultRouter

from frontend.api import description, errors, schema
from frontend.urls import AREAS

app_name = "api"

router = DefaultRouter(use_regex_path=False)
router.include_format_suffixes = False
for area in AREAS:
    for prefix, resource, name in getattr(area, "resources", ()):
        router.register(prefix, resource, name)

urlpatterns = [
    path("schema/", schema.SchemaView.as_view(), name="schema"),
    path("docs/", description.browsable, name="docs"),
    *router.urls,
    re_path("", errors.not_found),
]
