"""The API's description, for programs and for people."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from drf_spectacular.openapi import AutoSchema
from rest_framework.permissions import SAFE_METHODS

from frontend.middleware import POLICY


class ScopedSchema(AutoSchema):
    def get_description(self) -> str:  # type: ignore[override]
        description = super().get_description()
        if self.method in SAFE_METHODS or not (scope := getattr(self.view, "scope", None)):
            return description
        return f"{description}\n\nA token needs the scope `{scope}`.".strip()


@require_safe
def browsable(request: HttpRequest) -> HttpResponse:
    response = render(request, "api.html")
    # Swagger UI's stylesheet holds its icons.
    response["Content-Security-Policy"] = f"{POLICY}; img-src 'self' data:"
    return response
