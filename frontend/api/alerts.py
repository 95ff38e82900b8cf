"""Alerts, the addresses that they go to, and the delivery log."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from certification.alerts import destinations, inbox, outbox
from certification.alerts.models import Alert, Delivery, Destination, Notice
from frontend.api.resource import SIGNED_IN, Resource, validated
from frontend.forms.alerts import CHANNEL_CHOICES
from portal.accounts.models import Scope


class AlertSerializer(serializers.ModelSerializer[Alert]):
    class Meta:
        model = Alert
        fields = (
            *("id", "service", "subject", "subject_name", "kind", "reason", "release", "failures"),
            *("created_at", "suspends_at", "resolved_at", "resolution"),
        )


class NoticeSerializer(serializers.ModelSerializer[Notice]):
    id = serializers.UUIDField(source="alert_id")
    alert = AlertSerializer()
    state = serializers.ChoiceField(["open", "acknowledged", "muted", "resolved"])

    class Meta:
        model = Notice
        fields = ("id", "alert", "state", "acknowledged_at", "acknowledged_by", "muted_until")


class AlertFilterSerializer(serializers.Serializer[Any]):
    is_open = serializers.BooleanField(required=False)
    subject = serializers.UUIDField(required=False, source="alert__subject")


class MutingSerializer(serializers.Serializer[Any]):
    hours = serializers.IntegerField(help_text="0 unmutes.")


class DestinationSerializer(serializers.ModelSerializer[Destination]):
    class Meta:
        model = Destination
        fields = ("id", "channel", "label", "created_at", "confirmed_at")


class AddedDestinationSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField(read_only=True)
    channel = serializers.ChoiceField(CHANNEL_CHOICES)
    address = serializers.CharField(max_length=destinations.LONGEST_ADDRESS, write_only=True)
    key = serializers.SerializerMethodField(help_text="Verifies a signed webhook.")

    def get_key(self, destination: Destination) -> str:
        return destinations.signing_key(destination)


class ConfirmationCodeSerializer(serializers.Serializer[Any]):
    code = serializers.CharField(max_length=100)


class DeliverySerializer(serializers.ModelSerializer[Delivery]):
    state = serializers.CharField(source="progress.state")
    attempts = serializers.IntegerField(source="progress.attempts")
    failure = serializers.CharField(source="progress.failure")

    class Meta:
        model = Delivery
        fields = (
            *("id", "destination", "alert", "event", "created_at"),
            *("state", "attempts", "failure"),
        )


class Alerts(Resource):
    """Your organisation's inbox: open ones first, then newest first."""

    serializer_class = NoticeSerializer
    permission_classes = SIGNED_IN
    queryset = Notice.objects.none()
    lookup_field, lookup_url_kwarg = "alert_id", "id"
    scope = Scope.SERVICES
    summaries = {"retrieve": "One alert, with its state for your organisation."}

    def get_queryset(self) -> QuerySet[Notice]:
        return inbox.notices_of(self.user)

    @extend_schema(parameters=[AlertFilterSerializer])
    def list(self, request: Request, *arguments: Any, **options: Any) -> Response:
        asked = AlertFilterSerializer().run_validation(request.query_params.dict())
        return self.paged(self.get_queryset().filter(**asked), NoticeSerializer)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def acknowledge(self, request: Request, **_: Any) -> Response:
        """Acknowledges the alert, which takes it off the top of every page."""
        inbox.acknowledge(notice := self.get_object(), self.user)
        return self.shown(notice)

    @extend_schema(request=MutingSerializer)
    @action(detail=True, methods=["post"])
    def mute(self, request: Request, **_: Any) -> Response:
        """Silences this kind of breach for its contract or certificate, also if it comes back."""
        inbox.mute(notice := self.get_object(), self.user, **validated(MutingSerializer, request))
        return self.shown(notice)


class Destinations(Resource):
    """The addresses that your organisation's alerts go to."""

    serializer_class = DestinationSerializer
    permission_classes = SIGNED_IN
    queryset = Destination.objects.none()
    scope = Scope.SERVICES
    summaries = {"retrieve": "One address that alerts go to."}

    def get_queryset(self) -> QuerySet[Destination]:
        return destinations.destinations_of(self.user)

    @extend_schema(request=AddedDestinationSerializer, responses={201: AddedDestinationSerializer})
    def create(self, request: Request) -> Response:
        """Adds an address for alerts.

        It is sent a code, and no alert until it is confirmed.
        """
        added = destinations.add(self.user, **validated(AddedDestinationSerializer, request))
        return Response(AddedDestinationSerializer(added).data, 201)

    def destroy(self, request: Request, pk: str) -> Response:
        """Removes the address."""
        destinations.remove(self.get_object(), self.user)
        return Response(status=204)

    @extend_schema(request=ConfirmationCodeSerializer)
    @action(detail=True, methods=["post"])
    def confirm(self, request: Request, pk: str) -> Response:
        """Confirms the address with the code that was sent to it."""
        found = self.get_object()
        destinations.confirm(found, self.user, **validated(ConfirmationCodeSerializer, request))
        return self.shown(found)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def resend(self, request: Request, pk: str) -> Response:
        """Sends the code again."""
        destinations.send_code(found := self.get_object())
        return self.shown(found)


class Deliveries(Resource):
    """What was sent to your addresses in the last 30 days, newest first."""

    serializer_class = DeliverySerializer
    permission_classes = SIGNED_IN
    queryset = Delivery.objects.none()
    scope = Scope.SERVICES
    summaries = {"retrieve": "One delivery, with its attempts."}

    def get_queryset(self) -> QuerySet[Delivery]:
        return destinations.deliveries_of(self.user)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def retry(self, request: Request, pk: str) -> Response:
        """Sends an alert again that failed to reach a hook."""
        outbox.retry(found := self.get_object())
        return self.shown(found)
