"""Turns a rule's refusal into a 400 answer."""

from typing import Any

from django.core.exceptions import TooManyFilesSent, ValidationError
from rest_framework import exceptions, serializers
from rest_framework.response import Response
from rest_framework.views import exception_handler

from registry.descriptions.bundle import MAX_FILES


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, TooManyFilesSent):
        error = ValidationError({"files": f"A specification may hold at most {MAX_FILES:,} files."})
    if isinstance(error, ValidationError):
        error = exceptions.ValidationError(serializers.as_serializer_error(error))
    return exception_handler(error, context)
