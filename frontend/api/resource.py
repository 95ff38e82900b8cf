"""What the API's resources share."""

from typing import Any

from rest_framework.response import Response
from rest_framework.viewsets import ReadOnlyModelViewSet


class Resource(ReadOnlyModelViewSet[Any]):
    lookup_value_converter = "uuid"

    def paged(self, rows: Any, serializer: Any) -> Response:
        return self.get_paginated_response(serializer(self.paginate_queryset(rows), many=True).data)
