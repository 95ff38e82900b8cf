"""Runs, with their findings and coverage."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from certification.runs.models import CoverageItem, Finding, Run
from certification.runs.queue import runs_visible_to
from certification.runs.replays import outcome, request_replay
from certification.runs.supplies import setbacks
from frontend.api.resource import SIGNED_IN, Resource
from frontend.views.common import finding_of
from portal.accounts.models import Scope


class RunSerializer(serializers.ModelSerializer[Run]):
    certificate = serializers.UUIDField(source="certificate.id", read_only=True, allow_null=True)
    needs_values = serializers.SerializerMethodField(help_text="Operations that never succeeded.")
    replay = serializers.SerializerMethodField(
        help_text="For a replay: the `run` and `finding`, and what became of the `fault`."
    )

    class Meta:
        model = Run
        fields = [
            *("id", "service", "number", "release", "endpoint", "side_effects", "seed", "state"),
            *("progress", "verdict", "summary", "basis", "calls", "seconds", "strategies"),
            *("binding", "doubts", "needs_values", "notes", "timings", "certificate", "replay"),
            *("created_at", "started_at", "finished_at"),
        ]

    def get_replay(self, run: Run) -> dict[str, Any] | None:
        if not (finding := run.replayed):
            return None
        return {"run": finding.run_id, "finding": finding.number, "fault": outcome(run)}

    def get_needs_values(self, run: Run) -> list[str]:
        return [each["operation"] for each in setbacks(run)]


class FindingSerializer(serializers.ModelSerializer[Finding]):
    check = serializers.CharField(source="check_name")

    class Meta:
        model = Finding
        fields = [
            *("number", "check", "level", "message", "operation", "requirement", "steps"),
            *("suite", "curl"),
        ]


class CoverageSerializer(serializers.ModelSerializer[CoverageItem]):
    class Meta:
        model = CoverageItem
        fields = ["kind", "name", "status", "requirement", "reason", "mark", "witness"]


class Runs(Resource):
    """Your own runs, newest first."""

    serializer_class = RunSerializer
    permission_classes = SIGNED_IN
    scope = Scope.SERVICES

    def get_queryset(self) -> QuerySet[Run]:
        return runs_visible_to(self.request.user).select_related("certificate")

    @extend_schema(responses=FindingSerializer(many=True))
    @action(detail=True)
    def findings(self, request: Request, pk: str) -> Response:
        """Each way in which the service was wrong, with its steps and exchanges."""
        return self.paged(self.get_object().findings.all(), FindingSerializer)

    @extend_schema(request=None, responses={202: RunSerializer})
    @action(detail=True, methods=["post"], url_path="findings/<int:number>/replays")
    def replay(self, request: Request, pk: str, number: int) -> Response:
        """Runs the finding's case alone, as a run that touches no certificate or listing."""
        replay = request_replay(finding_of(self.get_object(), number))
        return self.shown(replay, status.HTTP_202_ACCEPTED)

    @extend_schema(responses=CoverageSerializer(many=True))
    @action(detail=True)
    def coverage(self, request: Request, pk: str) -> Response:
        """Each thing to be tested, with the exchange that tested it."""
        return self.paged(self.get_object().coverage.all(), CoverageSerializer)
