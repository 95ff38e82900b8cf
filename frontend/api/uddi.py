"""What an organisation has in UDDI."""

from django.db.models import QuerySet
from rest_framework import mixins, serializers
from rest_framework.viewsets import GenericViewSet

from frontend.api.resource import SIGNED_IN
from registry.uddi.models import Entry
from registry.uddi.overview import entries_of, why_pending


class UddiEntrySerializer(serializers.ModelSerializer[Entry]):
    kind = serializers.CharField(help_text="business, service, binding or tModel")
    parent_key = serializers.CharField(source="parent.key", allow_null=True)
    pending_because = serializers.SerializerMethodField()

    class Meta:
        model = Entry
        fields = [
            *("key", "kind", "name", "parent_key", "service"),
            *("is_public", "is_hidden", "pending_because"),
        ]

    def get_pending_because(self, entry: Entry) -> str:
        return why_pending(entry)


class Entries(mixins.ListModelMixin, GenericViewSet[Entry]):
    """Your businesses, services, bindings and tModels, with what is pending first."""

    serializer_class = UddiEntrySerializer
    permission_classes = SIGNED_IN

    def get_queryset(self) -> QuerySet[Entry]:
        return entries_of(self.request.user)
