"""Runs, with their findings and coverage."""

from functools import cached_property
from typing import Any

from django.db.models import QuerySet, prefetch_related_objects
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from certification.runs import recording
from certification.runs.fairness import Occupancy
from certification.runs.models import CoverageItem, Finding, Run
from certification.runs.outlook import outlook_of
from certification.runs.queue import (
    providers_runs,
    runs_asked_by,
    runs_shared_with,
    runs_visible_to,
)
from certification.runs.replays import outcome, request_replay
from certification.runs.supplies import MISSED_OPERATIONS, setbacks
from frontend.api.resource import SIGNED_IN, Resource
from frontend.paging import Merged, Newest, Numbered
from frontend.views.common import finding_of
from portal.accounts.models import Scope


class OutlookSerializer(serializers.Serializer[Any]):
    reason = serializers.CharField(help_text='Completes "Waiting for".')
    until = serializers.DateTimeField(allow_null=True, help_text="A guess.")


class RunListSerializer(serializers.ListSerializer[Any]):
    def to_representation(self, data: Any) -> Any:
        prefetch_related_objects(
            data, "certificate", "replayed", "specification", MISSED_OPERATIONS
        )
        return super().to_representation(data)


class RunSerializer(serializers.ModelSerializer[Run]):
    endpoint = serializers.CharField(source="shown_endpoint", read_only=True)
    waiting = serializers.SerializerMethodField()
    certificate = serializers.UUIDField(source="certificate.id", read_only=True, allow_null=True)
    needs_values = serializers.SerializerMethodField(help_text="Operations that never succeeded.")
    replay = serializers.SerializerMethodField(
        help_text="For a replay: the `run` and `finding`, and what became of the `fault`."
    )

    class Meta:
        model = Run
        list_serializer_class = RunListSerializer
        fields = [
            *("id", "service", "number", "release", "endpoint", "side_effects", "seed", "state"),
            *("progress", "verdict", "summary", "basis", "calls", "seconds", "strategies"),
            *("binding", "doubts", "needs_values", "notes", "timings", "certificate", "replay"),
            *("purpose", "version", "profile", "scheduled", "waiting", "cancelled"),
            *("created_at", "started_at", "finished_at"),
        ]

    @extend_schema_field(OutlookSerializer(allow_null=True))
    def get_waiting(self, run: Run) -> dict[str, Any] | None:
        outlook = outlook_of(run, self._occupancy)
        return OutlookSerializer(outlook).data if outlook else None

    @cached_property
    def _occupancy(self) -> Occupancy:
        return Occupancy()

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
    """The runs that you asked for or may read, newest first."""

    serializer_class = RunSerializer
    pagination_class = Newest
    permission_classes = SIGNED_IN
    scope = Scope.SERVICES
    summaries = {
        "retrieve": "One run, with its progress or verdict. Poll it until `state` is `finished`."
    }

    def get_queryset(self) -> QuerySet[Run]:
        allowed = {"cancel": runs_asked_by, "replay": providers_runs}.get(
            self.action, runs_visible_to
        )
        return allowed(self.request.user).select_related("certificate")

    def list(self, request: Request, *arguments: Any, **options: Any) -> Response:
        runs = Merged(runs_asked_by(request.user), runs_shared_with(request.user))
        return self.paged(runs, RunSerializer)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: str) -> Response:
        """Ends a queued or running run as inconclusive."""
        recording.cancel(run := self.get_object(), self.user)
        return self.shown(run)

    @extend_schema(responses=FindingSerializer(many=True))
    @action(detail=True, pagination_class=Numbered)
    def findings(self, request: Request, pk: str) -> Response:
        """Each way in which the service was wrong, with its steps and exchanges.

        Each also comes as a `suite` and as `curl` commands. Either of those may be empty.
        """
        return self.paged(self.get_object().findings.all(), FindingSerializer)

    @extend_schema(request=None, responses={202: RunSerializer})
    @action(detail=True, methods=["post"], url_path="findings/<int:number>/replays")
    def replay(self, request: Request, pk: str, number: int) -> Response:
        """Runs the finding's case alone, as a run that touches no certificate or listing.

        Read its `replay.fault`, which ends as `present`, `gone` or `unknown`, and not its verdict.
        """
        replay = request_replay(finding_of(self.get_object(), number), self.user)
        return self.shown(replay, status.HTTP_202_ACCEPTED)

    @extend_schema(responses=CoverageSerializer(many=True))
    @action(detail=True, pagination_class=Numbered)
    def coverage(self, request: Request, pk: str) -> Response:
        """Each thing to be tested, with the exchange that tested it.

        `mark` is its place on a protocol's diagram.
        """
        return self.paged(self.get_object().coverage.all(), CoverageSerializer)
