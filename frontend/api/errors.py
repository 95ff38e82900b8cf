"""Turns a rule's refusal into a 400 answer, and an unknown path into a 404."""

from typing import Any

from django.conf import settings
from django.core.exceptions import (
    RequestDataTooBig,
    TooManyFieldsSent,
    TooManyFilesSent,
    ValidationError,
)
from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect, JsonResponse
from django.urls import resolve
from django.views.decorators.csrf import csrf_exempt
from rest_framework import exceptions, serializers
from rest_framework.response import Response
from rest_framework.views import exception_handler

from portal.sandbox.plain import storable
from registry.descriptions.files.bundle import MAX_FILES


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, TooManyFilesSent):
        error = ValidationError({"files": f"A specification may hold at most {MAX_FILES:,} files."})
    if isinstance(error, RequestDataTooBig | TooManyFieldsSent):
        size, fields = settings.DATA_UPLOAD_MAX_MEMORY_SIZE, settings.DATA_UPLOAD_MAX_NUMBER_FIELDS
        error = exceptions.ParseError(
            f"Besides files, a request may hold {size / 2**20:g} MB and {fields:,} form fields."
        )
    if isinstance(error, ValidationError):
        error = exceptions.ValidationError(serializers.as_serializer_error(error))
    if response := exception_handler(error, context):
        response.data = storable(response.data)  # it may quote what UTF-8 cannot hold
    return response


@csrf_exempt
def not_found(request: HttpRequest) -> HttpResponse:
    """Matches every path, which keeps Django from adding a forgotten slash by itself."""
    if resolve(f"{request.path_info}/").func is not not_found:
        path = request.get_full_path(force_append_slash=True)
        return HttpResponsePermanentRedirect(path, preserve_request=True)
    return JsonResponse({"detail": "Not found."}, status=404)
