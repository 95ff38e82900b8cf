"""The routes of a specification's mock and strength."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.exceptions import NotFound
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from certification.mocks import hosting, measuring, trials
from certification.mocks.models import Measurement
from frontend.api.resource import validated
from frontend.api.specifications import Holding
from registry.specifications.models import Specification


class MockSerializer(serializers.Serializer[Any]):
    address = serializers.CharField(help_text="Whoever has it can call the mock.")


class TrialSerializer(serializers.Serializer[Any]):
    profile = serializers.CharField(default="", allow_blank=True)
    verdict = serializers.CharField(read_only=True)
    calls = serializers.IntegerField(read_only=True)
    coverage = serializers.CharField(read_only=True)
    stories = serializers.ListField(
        child=serializers.CharField(), read_only=True, help_text="The findings and doubts."
    )


class MeasurementSerializer(serializers.ModelSerializer[Measurement]):
    class Meta:
        model = Measurement
        fields = ["state", "progress", "result", "failure", "created_at"]


class MockRoutes(Holding):
    def _own(self) -> Specification:
        return self.holder(as_owner=True).specification

    @extend_schema(responses=MockSerializer)
    @action(detail=True, permission_classes=[IsAuthenticated])
    def mock(self, request: Request, pk: str) -> Response:
        """Where the specification's mock answers."""
        return Response(MockSerializer(hosting.mock_of(self._own())).data)

    @extend_schema(request=None, responses=MockSerializer)
    @mock.mapping.post
    def move_mock(self, request: Request, pk: str) -> Response:
        """Gives the mock a new address and a fresh state."""
        return Response(MockSerializer(hosting.move(self._own())).data)

    @extend_schema(request=TrialSerializer, responses=TrialSerializer)
    @action(detail=True, methods=["post"], url_path="mock/trial")
    def trial(self, request: Request, pk: str) -> Response:
        """Runs the tests of the specification, or of a profile, on its own mock."""
        specification, given = self._own(), validated(TrialSerializer, request)
        return Response(TrialSerializer(trials.try_on_mock(specification, given["profile"])).data)

    @extend_schema(responses=MeasurementSerializer)
    @action(detail=True, permission_classes=[IsAuthenticated])
    def strength(self, request: Request, pk: str) -> Response:
        """The share of mutants that the specification catches, and the survivors."""
        if not (measurement := measuring.measurement_of(self._own())):
            raise NotFound("This specification has not been measured. POST here to measure it.")
        return Response(MeasurementSerializer(measurement).data)

    @extend_schema(request=None, responses={202: MeasurementSerializer})
    @strength.mapping.post
    def measure(self, request: Request, pk: str) -> Response:
        """Starts measuring the specification's strength, unless that is done or under way."""
        measurement = measuring.request_measurement(self._own())
        return Response(MeasurementSerializer(measurement).data, 202)
