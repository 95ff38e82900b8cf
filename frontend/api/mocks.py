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
from certification.mocks.models import Measurement, Trial
from frontend.api.resource import validated
from frontend.api.specifications import Holding
from registry.specifications.models import Specification


class MockSerializer(serializers.Serializer[Any]):
    address = serializers.CharField(help_text="Whoever has it can call the mock.")


class TrialSerializer(serializers.ModelSerializer[Trial]):
    profile = serializers.CharField(default="", allow_blank=True)
    result = serializers.JSONField(
        read_only=True,
        allow_null=True,
        help_text="The `verdict`, `calls` and `coverage`, and findings and doubts as `stories`.",
    )

    class Meta:
        model = Trial
        fields = ["profile", "state", "result", "failure", "created_at"]
        read_only_fields = ["state", "failure"]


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
        """Where the specification's mock answers. For its owner."""
        return Response(MockSerializer(hosting.mock_of(self._own())).data)

    @extend_schema(request=None, responses=MockSerializer)
    @mock.mapping.post
    def move_mock(self, request: Request, pk: str) -> Response:
        """Gives the mock a new address and a fresh state."""
        return Response(MockSerializer(hosting.move(self._own())).data)

    @extend_schema(responses=TrialSerializer(many=True))
    @action(detail=True, url_path="mock/trial", permission_classes=[IsAuthenticated])
    def trial(self, request: Request, pk: str) -> Response:
        """The latest trial of the whole specification, and of each profile."""
        return self.paged(trials.trials_of(self._own()), TrialSerializer)

    @extend_schema(request=TrialSerializer, responses={202: TrialSerializer})
    @trial.mapping.post
    def start_trial(self, request: Request, pk: str) -> Response:
        """Starts running the tests of the specification, or of a profile, on its own mock."""
        trial = trials.request_trial(self._own(), **validated(TrialSerializer, request))
        return Response(TrialSerializer(trial).data, 202)

    @extend_schema(responses=MeasurementSerializer)
    @action(detail=True, permission_classes=[IsAuthenticated])
    def strength(self, request: Request, pk: str) -> Response:
        """The share of mutants that the specification catches, and the survivors.

        For its owner. `result` is that of `audition strength --json`. 404 until it is asked for.
        """
        if not (measurement := measuring.measurement_of(self._own())):
            raise NotFound("This specification has not been measured. POST here to measure it.")
        return Response(MeasurementSerializer(measurement).data)

    @extend_schema(request=None, responses={202: MeasurementSerializer})
    @strength.mapping.post
    def measure(self, request: Request, pk: str) -> Response:
        """Starts measuring the specification's strength, unless that is done or under way."""
        measurement = measuring.request_measurement(self._own())
        return Response(MeasurementSerializer(measurement).data, 202)
