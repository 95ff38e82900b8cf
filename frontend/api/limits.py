"""Usage, and the limits that providers set."""

from typing import Any, cast
from uuid import UUID

from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import GenericViewSet

from certification.limits import setting, usage
from certification.limits.models import ServiceLimit, SubscriberLimit
from certification.limits.plans import terms_of
from frontend.api.resource import SIGNED_IN, Resource, validated
from frontend.forms.limits import ServiceLimitForm, SubscriberLimitForm
from portal.accounts.models import Scope, User
from registry.services.listing import owned_by
from registry.services.models import Service


class LimitInForceSerializer(serializers.Serializer[Any]):
    scope = serializers.CharField(help_text="`user`, `organisation`, `service` or `host`.")
    rate = serializers.FloatField(allow_null=True)
    in_flight = serializers.IntegerField(allow_null=True)
    daily = serializers.IntegerField(allow_null=True)
    today = serializers.IntegerField(help_text="Calls since midnight UTC.")


class UsageSerializer(serializers.Serializer[Any]):
    limits = LimitInForceSerializer(many=True)
    days = serializers.DictField(child=serializers.IntegerField(), help_text="Calls by date.")


class OwnUsageSerializer(UsageSerializer):
    runs_at_once = serializers.IntegerField()


class CallsSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    today = serializers.IntegerField()
    month = serializers.IntegerField(help_text="Calls in the last 30 days.")
    latest = serializers.DateField()


class TesterSerializer(CallsSerializer):
    organisation = serializers.UUIDField()


class TestedServiceSerializer(CallsSerializer):
    service = serializers.UUIDField()


class ServiceLimitSerializer(serializers.ModelSerializer[ServiceLimit]):
    class Meta:
        model = ServiceLimit
        fields = ["service", *ServiceLimitForm.Meta.fields]
        read_only_fields = ["service"]


class SubscriberLimitSerializer(serializers.ModelSerializer[SubscriberLimit]):
    class Meta:
        model = SubscriberLimit
        fields = ["organisation", *SubscriberLimitForm.Meta.fields]
        read_only_fields = ["organisation"]


def _days(whose: Q) -> dict[str, int]:
    return {day.isoformat(): calls for day, calls in usage.by_day(whose)}


class OwnUsage(GenericViewSet[Any]):
    """Your organisation's calls in the last 30 days, by service."""

    queryset = Service.objects.none()
    serializer_class = TestedServiceSerializer
    permission_classes = SIGNED_IN

    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        rows = usage.services_tested_by(cast(User, request.user).organisation)
        return self.get_paginated_response(
            self.get_serializer(self.paginate_queryset(rows), many=True).data
        )

    @extend_schema(responses=OwnUsageSerializer)
    @action(detail=False)
    def limits(self, request: Request) -> Response:
        """Your own limits and your organisation's, with what has been used."""
        organisation = (user := cast(User, request.user)).organisation
        told = {
            "limits": usage.standing_of(user),
            "days": _days(Q(organisation=organisation)),
            "runs_at_once": terms_of([organisation.id])[organisation.id].runs_at_once,
        }
        return Response(OwnUsageSerializer(told).data)


class ServiceLimits(Resource):
    """What each of your services will bear, by the service's id. Null is no limit."""

    queryset = Service.objects.none()
    serializer_class = ServiceLimitSerializer
    permission_classes = SIGNED_IN
    scope = Scope.SERVICES

    def get_queryset(self) -> QuerySet[Service]:
        return owned_by(self.request.user).select_related("limit")

    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        services = self.paginate_queryset(self.get_queryset()) or ()
        rows = [getattr(each, "limit", None) or ServiceLimit(service=each) for each in services]
        return self.get_paginated_response(self.get_serializer(rows, many=True).data)

    def retrieve(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        """What one of your services will bear. Null is no limit."""
        return Response(self.get_serializer(setting.stated_for(self.get_object())).data)

    def partial_update(self, request: Request, pk: str) -> Response:
        """Changes what the service will bear. Runs under way follow within seconds."""
        service = self.get_object()
        values = validated(ServiceLimitSerializer, request, setting.stated_for(service))
        return Response(self.get_serializer(setting.limit_service(self.user, service, values)).data)

    @extend_schema(responses=TesterSerializer(many=True))
    @action(detail=True)
    def testers(self, request: Request, pk: str) -> Response:
        """Who has tested the service in the last 30 days, and how much."""
        return self.paged(usage.testers_of(self.get_object()), TesterSerializer)

    @extend_schema(responses=SubscriberLimitSerializer(many=True))
    @action(detail=True)
    def subscribers(self, request: Request, pk: str) -> Response:
        """The organisations that have limits of their own."""
        rows = SubscriberLimit.objects.filter(stated=self.get_object().id).order_by("id")
        return self.paged(rows, SubscriberLimitSerializer)

    @extend_schema(request=SubscriberLimitSerializer, responses=SubscriberLimitSerializer)
    @action(detail=True, methods=["patch"], url_path="subscribers/<uuid:organisation>")
    def subscriber(self, request: Request, pk: str, organisation: UUID) -> Response:
        """Sets the limits for one organisation. Null is as for the others.

        It must have tested the service, or have a contract.
        """
        service = self.get_object()
        subscriber = get_object_or_404(setting.subscribers_of(service), id=organisation)
        own = setting.stated_for_one(service, subscriber)
        values = validated(SubscriberLimitSerializer, request, own)
        own = setting.limit_subscriber(self.user, service, subscriber, values)
        return Response(SubscriberLimitSerializer(own).data)

    @extend_schema(responses=UsageSerializer)
    @action(detail=True, url_path="usage")
    def used(self, request: Request, pk: str) -> Response:
        """The limits in force at the service, with what has been used."""
        service = self.get_object()
        told = {"limits": usage.standing_at(service), "days": _days(Q(service=service))}
        return Response(UsageSerializer(told).data)
