"""The audit log, which can only be read."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import serializers

from frontend.api.access import OPERATOR
from frontend.api.resource import SIGNED_IN, Resource
from frontend.paging import Newest
from portal.accounts import audit
from portal.accounts.models import AuditEntry


class AuditEntrySerializer(serializers.ModelSerializer[AuditEntry]):
    class Meta:
        model = AuditEntry
        fields = ["id", "at", "actor", "action", "subject", "text"]


@extend_schema_view(list=extend_schema(parameters=[OpenApiParameter("q")]))
class AuditLog(Resource):
    """The audit log of the organisation that you act for, newest first. `q` searches."""

    queryset = AuditEntry.objects.none()
    serializer_class = AuditEntrySerializer
    permission_classes: list[Any] = SIGNED_IN
    pagination_class = Newest
    lookup_value_converter = "int"
    summaries = {"retrieve": "One entry of your organisation's audit log."}

    def get_queryset(self) -> QuerySet[AuditEntry]:
        return audit.search(self.entries(), self.request.query_params.get("q", ""))

    def entries(self) -> QuerySet[AuditEntry]:
        return audit.log_of(self.user.organisation)


class WholeAuditLog(AuditLog):
    """The audit log of the whole portal, newest first. `q` searches."""

    permission_classes = OPERATOR
    summaries = {"retrieve": "One entry of the portal's audit log."}

    def entries(self) -> QuerySet[AuditEntry]:
        return audit.whole_log()
