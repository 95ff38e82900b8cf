"""What the API's resources share."""

from typing import Any, cast

from drf_spectacular.types import OpenApiTypes
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ReadOnlyModelViewSet

from portal.accounts.models import Scope, User

SIGNED_IN = [IsAuthenticated]
FILE = {(200, "application/octet-stream"): OpenApiTypes.BINARY}  # describes a download


class Resource(ReadOnlyModelViewSet[Any]):
    lookup_value_converter = "uuid"
    scope: Scope | None = None  # that a token needs to change anything here
    any_role = False  # whether a viewer may, since nothing of the organisation's changes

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
    given = serializer(changed, data=request.data, partial=changed is not None)
    given.is_valid(raise_exception=True)
    return dict(given.validated_data)
