"""Recordings, and their proxies."""

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from certification.facets import recordings
from certification.facets.access import recordings_of
from certification.facets.models import Recording
from frontend.api.facets.parts import OfServiceSerializer, of_service
from frontend.api.resource import SIGNED_IN, Resource
from portal.accounts.models import Scope


class RecordingSerializer(serializers.ModelSerializer[Recording]):
    state = serializers.ChoiceField(["listening", "discarded", "queued", "running", "finished"])
    address = serializers.SerializerMethodField(help_text="Of the proxy. Told once, as it opens.")

    class Meta:
        model = Recording
        fields = [
            *("id", "service", "name", "state", "address", "listens_until", "calls", "refusal"),
            *("ending", "run", "suite", "created_at"),
        ]

    def get_address(self, recording: Recording) -> str:
        """Calls through it spend the organisation's quota, which a read-only token must not."""
        return recording.address if self.context.get("has_opened") else ""


@extend_schema_view(list=extend_schema(parameters=[OfServiceSerializer]))
class Recordings(Resource):
    """Your recordings. Start one under `facets`."""

    serializer_class = RecordingSerializer
    permission_classes = SIGNED_IN
    scope = Scope.SERVICES
    summaries = {"retrieve": "One recording, with its state and the suite that it made."}

    def get_queryset(self) -> QuerySet[Recording]:
        return of_service(self.request, recordings_of(self.request.user))

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def finish(self, request: Request, pk: str) -> Response:
        """Closes the proxy, and makes a suite of its calls."""
        recordings.finish(recording := self.get_object())
        return self.shown(recording)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def discard(self, request: Request, pk: str) -> Response:
        """Stops the recording, and makes no suite of it."""
        recordings.discard(recording := self.get_object(), self.user)
        return self.shown(recording)
