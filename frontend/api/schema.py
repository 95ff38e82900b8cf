"""Serves the API's OpenAPI document."""

from functools import cache
from typing import Any

from django.http import HttpResponse
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularAPIView
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request


class SchemaView(SpectacularAPIView):
    @extend_schema(exclude=True)
    def get(self, request: Request, *args: Any, **kwargs: Any) -> HttpResponse:
        renderer: Any = type(request.accepted_renderer)  # mypy takes a class for unhashable
        name = {"Content-Disposition": f'inline; filename="Audition.{renderer.format}"'}
        return HttpResponse(_written_by(renderer), renderer.media_type, headers=name)


@cache
def _written_by(renderer: type[BaseRenderer]) -> bytes | str:
    """It takes seconds to make, and is the same for everyone until the code changes."""
    schema = SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]
    return renderer().render(schema, renderer_context={})
