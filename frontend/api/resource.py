"""What the API's resources share."""

import re
from collections.abc import Collection
from typing import Any, cast

from drf_spectacular.types import OpenApiTypes
from rest_framework.exceptions import ParseError, ValidationError
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ReadOnlyModelViewSet

from portal.accounts.models import Scope, User
from portal.sandbox.plain import storable
from registry.descriptions.problems import did_you_mean

SIGNED_IN = [IsAuthenticated]
FILE = {(200, "application/octet-stream"): OpenApiTypes.BINARY}  # describes a download
SHOWN = "the view's own serializer"  # in `responses`, where several views share a handler
ZIP = {(200, "application/zip"): OpenApiTypes.BINARY}
FORM_SUFFIX = re.compile(r"[.[].*")  # a form writes `params.pin` and `suites[0]`


class Resource(ReadOnlyModelViewSet[Any]):
    lookup_value_converter = "uuid"
    scope: Scope | None = None  # that a token needs to change anything here
    any_role = False  # whether a viewer may, since nothing of the organisation's changes
    summaries: dict[str, str] = {}  # by action, for those that have no docstring

    @property
    def user(self) -> User:
        """Where only one who is signed in gets this far."""
        return cast(User, self.request.user)

    def paged(self, rows: Any, serializer: Any) -> Response:
        return self.get_paginated_response(serializer(self.paginate_queryset(rows), many=True).data)

    def shown(self, row: Any, status: int = 200) -> Response:
        """As it is stored now."""
        return Response(self.get_serializer(self.get_queryset().get(id=row.id)).data, status)


def validated(serializer: Any, request: Request, changed: Any = None) -> dict[str, Any]:
    """For a row that is to be `changed`, no field is required."""
    options = {"partial": changed is not None, "context": {"request": request}}
    try:
        given = serializer(changed, data=request.data, **options)
        _refuse_unknown(request.data, given.fields)
        given.is_valid(raise_exception=True)
        for field, value in given.validated_data.items():
            _check_keys(field, value)
    except RecursionError as error:
        raise ParseError("This JSON is nested too deeply.") from error
    return dict(given.validated_data)


def _refuse_unknown(data: Any, fields: Collection[str]) -> None:
    """DRF would drop a mistyped field, and the call would act on its default."""
    for key in data if isinstance(data, dict) else ():
        name = FORM_SUFFIX.sub("", key)
        if name not in fields and name != "csrfmiddlewaretoken":
            message = f"There is no field {key[:100]!a}.{did_you_mean(key[:100], fields)}"
            raise ValidationError({"non_field_errors": [message]})


def _check_keys(field: str, value: Any) -> None:
    """DRF refuses a NUL or half a surrogate pair in a text, but not in an object's key."""
    for key, item in value.items() if isinstance(value, dict) else ():
        if storable(key) != key:
            raise ValidationError({field: [f"The key {key!a} holds an invalid character."]})
        _check_keys(field, item)
