"""The operator's view of queues, processes and stuck runs."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import GenericViewSet

from certification.jobs.models import Job
from certification.runs.models import Run
from certification.supervision import overview, remedies
from certification.supervision.models import Presence
from frontend.api.access import OPERATOR
from frontend.api.operator_limits import OperatorsResource
from portal.accounts.models import Scope

done = extend_schema(request=None, responses={204: None})


class QueueSerializer(serializers.Serializer[overview.Queue]):
    name = serializers.CharField()
    running = serializers.IntegerField()
    waiting = serializers.IntegerField(help_text="Due, and not yet taken.")
    put_off = serializers.IntegerField(help_text="By a limit, or until the next attempt.")
    longest_wait = serializers.IntegerField(help_text="In seconds.")


class PresenceSerializer(serializers.ModelSerializer[Presence]):
    is_silent = serializers.BooleanField()

    class Meta:
        model = Presence
        fields = [
            *("name", "role", "version", "started_at", "seen_at"),
            *("is_silent", "complaint", "tasks"),
        ]


class WorkSerializer(serializers.Serializer[overview.Overview]):
    troubles = serializers.ListField(child=serializers.CharField())
    queues = QueueSerializer(many=True)
    processes = PresenceSerializer(many=True)
    stuck_runs = serializers.IntegerField()


class OpenRunSerializer(serializers.ModelSerializer[Run]):
    service = serializers.CharField()
    organisation = serializers.CharField()
    trouble = serializers.CharField(help_text="Why it seems stuck, if it does.")

    class Meta:
        model = Run
        fields = [
            *("id", "purpose", "service", "organisation", "state", "trouble", "waits_for"),
            *("scheduled", "calls", "interruptions", "created_at", "started_at"),
        ]


class OpenJobSerializer(serializers.ModelSerializer[Job]):
    organisation = serializers.CharField()

    class Meta:
        model = Job
        fields = ["id", "kind", "organisation", "state", "interruptions", "created_at"]


class Work(GenericViewSet[Any]):
    serializer_class = WorkSerializer
    permission_classes = OPERATOR
    scope = Scope.OPERATOR

    @action(detail=False)
    def overview(self, request: Request) -> Response:
        """The queues, the processes, and what is wrong."""
        return Response(self.get_serializer(overview.overview()).data)

    @done
    @action(detail=False, methods=["post"])
    def sweep(self, request: Request) -> Response:
        """Queues again the work whose worker was lost, without waiting for beat."""
        remedies.sweep()
        return Response(status=status.HTTP_204_NO_CONTENT)


class OpenRuns(OperatorsResource):
    """Every unfinished run. Those that seem stuck come first."""

    queryset = Run.objects.none()
    serializer_class = OpenRunSerializer
    summaries = {"retrieve": "One unfinished run, and why it seems stuck if it does."}

    def get_queryset(self) -> QuerySet[Run]:
        return overview.open_runs()

    @done
    @action(detail=True, methods=["post"])
    def restart(self, request: Request, pk: str) -> Response:
        """Takes the run from its worker and queues it again."""
        remedies.restart_run(self.user, self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)

    @done
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: str) -> Response:
        """Ends anyone's run as inconclusive."""
        remedies.cancel_run(self.user, self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)


class OpenJobs(OperatorsResource):
    """Every unfinished job."""

    queryset = Job.objects.none()
    serializer_class = OpenJobSerializer
    summaries = {"retrieve": "One unfinished job."}

    def get_queryset(self) -> QuerySet[Job]:
        return overview.open_jobs()

    @done
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: str) -> Response:
        """Ends anyone's job without a result."""
        remedies.cancel_job(self.user, self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)
