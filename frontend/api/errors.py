"""Turns a rule's refusal into a 400 answer, and an unknown path into a 404."""

from typing import Any

from django.core.exceptions import TooManyFilesSent, ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect, JsonResponse
from django.urls import resolve
from django.views.decorators.csrf import csrf_exempt
from rest_framework import exceptions, serializers
from rest_framework.response import Response
from rest_framework.views import exception_handler

from registry.descriptions.files.bundle import MAX_FILES


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, TooManyFilesSent):
        error = ValidationError({"files": f"A specification may hold at most {MAX_FILES:,} files."})
    if isinstance(error, ValidationError):
        error = exceptions.ValidationError(serializers.as_serializer_error(error))
    return exception_handler(error, context)


@csrf_exempt
def not_found(request: HttpRequest) -> HttpResponse:
    """Matches every path, which keeps Django from adding a forgotten slash by itself."""
    if resolve(f"{request.path_info}/").func is not not_found:
        path = request.get_full_path(force_append_slash=True)
        return HttpResponsePermanentRedirect(path, preserve_request=True)
    return JsonResponse({"detail": "Not found."}, status=404)
