"""How a service is monitored, as its provider decides."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from certification.contracts import asking, consent, interfaces, maintenance, scheduler
from frontend.api.contracts import shapes
from frontend.api.resource import SIGNED_IN, Resource, validated
from portal.accounts.models import Scope
from registry.services import control
from registry.services.listing import owned_by, visible_to
from registry.services.models import Service


class MonitoredSerializer(serializers.ModelSerializer[Service]):
    class Meta:
        model = Service
        fields = ("id", "name")


class Monitoring(Resource):
    """Your services, by whose ids you decide how each is monitored."""

    serializer_class = MonitoredSerializer
    permission_classes = SIGNED_IN
    scope = Scope.SERVICES
    summaries = {"retrieve": "The id and name of one of your services."}

    def get_queryset(self) -> QuerySet[Service]:
        return (visible_to if self.action in ("offer", "ask") else owned_by)(self.request.user)

    @extend_schema(responses=shapes.OfferSerializer)
    @action(detail=True)
    def offer(self, request: Request, pk: str) -> Response:
        """What the provider agrees to in advance. Also for others' listed services."""
        return Response(shapes.OfferSerializer(consent.offer_of(self.get_object())).data)

    @extend_schema(request=shapes.OfferSerializer, responses=shapes.OfferSerializer)
    @offer.mapping.patch
    def set_offer(self, request: Request, pk: str) -> Response:
        """Changes what the provider agrees to in advance."""
        service = self.get_object()
        present: dict[str, Any] = dict(shapes.OfferSerializer(consent.offer_of(service)).data)
        given = validated(shapes.OfferSerializer, request)
        consent.set_offer(service, self.user, **present | given)
        return self.offer(request, pk)

    @extend_schema(request=None, responses={202: None})
    @action(detail=True, methods=["post"])
    def ask(self, request: Request, pk: str) -> Response:
        """Asks the provider of another's listed service to allow trials."""
        asking.ask_for_trials(self.get_object(), self.user)
        return Response(status=202)

    @extend_schema(responses=shapes.MaintenanceSerializer(many=True))
    @action(detail=True)
    def maintenance(self, request: Request, pk: str) -> Response:
        """The service's present and coming maintenance."""
        return self.paged(maintenance.upcoming(self.get_object()), shapes.MaintenanceSerializer)

    @extend_schema(
        request=shapes.MaintenanceSerializer, responses={201: shapes.MaintenanceSerializer}
    )
    @maintenance.mapping.post
    def plan_maintenance(self, request: Request, pk: str) -> Response:
        """Announces maintenance, which starts now at the earliest."""
        service, given = self.get_object(), validated(shapes.MaintenanceSerializer, request)
        window = maintenance.plan(service, self.user, **given)
        return Response(shapes.MaintenanceSerializer(window).data, 201)

    @action(detail=True, methods=["delete"], url_path="maintenance/<uuid:window>")
    def end_maintenance(self, request: Request, pk: str, window: UUID) -> Response:
        """Calls the maintenance off. One that has begun ends now, and stays on record."""
        maintenance.call_off(get_object_or_404(self.get_object().maintenance, id=window), self.user)
        return Response(status=204)

    @extend_schema(request=shapes.ServedInterfaceSerializer)
    @action(detail=True, methods=["put"])
    def interface(self, request: Request, pk: str) -> Response:
        """Says where the live endpoint's host serves its interface, if not in the usual place."""
        service = self.get_object()
        interfaces.set_path(service, **validated(shapes.ServedInterfaceSerializer, request))
        return self.shown(service)

    @extend_schema(responses=shapes.LiveProofSerializer)
    @action(detail=True)
    def proof(self, request: Request, pk: str) -> Response:
        """The token that proves control of the live endpoint, and where to put it."""
        service = self.get_object()
        return Response(control.instructions(consent.at(service, service.live)))

    @extend_schema(request=None, responses=shapes.LiveProofSerializer)
    @proof.mapping.post
    def prove(self, request: Request, pk: str) -> Response:
        """Looks for the token at the live endpoint."""
        consent.prove_live(self.get_object())
        return self.proof(request, pk)

    @extend_schema(request=None, responses={202: None})
    @action(detail=True, methods=["post"])
    def retest(self, request: Request, pk: str) -> Response:
        """Re-tests the service's certificate now."""
        scheduler.retest_now(self.get_object())
        return Response(status=202)
