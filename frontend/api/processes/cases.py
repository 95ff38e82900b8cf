"""The cases of processes, and the jobs that make and run them."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from certification.jobs import queue
from certification.processes import access, repository
from certification.processes.models import Case, ProcessJob
from frontend.api.processes import shapes
from frontend.api.resource import SIGNED_IN, Resource, validated
from frontend.views.common import named_in_query
from portal.accounts.models import Scope


class Private(Resource):
    permission_classes = SIGNED_IN
    scope = Scope.SERVICES


def with_warnings(case: Case, warnings: list[str]) -> dict[str, Any]:
    return {**shapes.ProcessCaseSerializer(case).data, "warnings": warnings}


class Cases(Private):
    """The cases of all your processes."""

    serializer_class = shapes.ProcessCaseSerializer
    summaries = {"retrieve": "One case of a process, as text and as it was read."}

    def get_queryset(self) -> QuerySet[Case]:
        return access.cases_of(self.request.user)

    def update(self, request: Request, pk: str) -> Response:
        """Replaces the case's text."""
        case, given = self.get_object(), validated(shapes.ProcessCaseSerializer, request)
        return Response(with_warnings(*repository.edit(case, self.user, **given)))

    def destroy(self, request: Request, pk: str) -> Response:
        """Deletes the case."""
        case = self.get_object()
        repository.delete(case.process, Case.objects.filter(id=case.id))
        return Response(status=204)

    @extend_schema(request=shapes.ProcessAcceptanceSerializer)
    @action(detail=True, methods=["post"])
    def accept(self, request: Request, pk: str) -> Response:
        """Makes the case expect, from now on, what that version does."""
        case, given = self.get_object(), validated(shapes.ProcessAcceptanceSerializer, request)
        version = get_object_or_404(case.process.versions, id=given["version"])
        return self.shown(repository.accept(case, self.user, version))

    @extend_schema(responses=shapes.ProcessResultSerializer(many=True))
    @action(detail=True)
    def history(self, request: Request, pk: str) -> Response:
        """The case's results, newest first."""
        return self.paged(repository.history_of(self.get_object()), shapes.ProcessResultSerializer)


@extend_schema_view(list=extend_schema(parameters=[OpenApiParameter("process")]))
class Jobs(Private):
    """The jobs of your processes, or of one `process`."""

    summaries = {
        "retrieve": "One process job, with its result. Poll it until `state` is `finished`."
    }

    def get_serializer_class(self) -> Any:
        is_listed = self.action == "list"
        return shapes.ProcessJobSerializer if is_listed else shapes.ProcessJobDetailSerializer

    def get_queryset(self) -> QuerySet[ProcessJob]:
        jobs, own = access.jobs_of(self.request.user), access.processes_of(self.request.user)
        if process := named_in_query(self.request._request, "process", own):
            jobs = jobs.filter(version__process=process)
        return jobs.defer("result")

    @extend_schema(responses=shapes.ProcessResultSerializer(many=True))
    @action(detail=True)
    def results(self, request: Request, pk: str) -> Response:
        """The result of each case, with its differences. Failures come first."""
        return self.paged(self.get_object().results.all(), shapes.ProcessResultSerializer)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: str) -> Response:
        """Cancels a process job that has not finished."""
        queue.cancel(job := self.get_object())
        return self.shown(job)
