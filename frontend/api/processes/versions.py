"""Processes and their versions, with the jobs, partners and isolation of each version."""

from collections.abc import Callable
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.decorators import action
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from certification.processes import access, isolating, partnering, repository, testing, uploading
from certification.processes.models import Partner, Process, ProcessJob, ProcessVersion
from frontend.api.processes import shapes
from frontend.api.processes.cases import Private, with_warnings
from frontend.api.resource import FILE, ZIP, validated
from frontend.downloads import download
from frontend.views.common import named_in_query
from frontend.views.processes.activities import transformed
from frontend.views.processes.cases import exported
from frontend.views.processes.versions import archive_of
from registry.descriptions.problems import did_you_mean

UPLOAD = {"multipart/form-data": shapes.ProcessUploadSerializer}
QUEUED = {202: shapes.ProcessJobSerializer}
ACTIVITY = [OpenApiParameter("activity", required=True)]


class Processes(Private):
    """Your BPEL processes."""

    serializer_class = shapes.ProcessSerializer
    summaries = {"retrieve": "One process. `latest` is the id of its latest version."}

    def get_queryset(self) -> QuerySet[Process]:
        return access.with_latest(access.processes_of(self.request.user))

    @extend_schema(request=UPLOAD, responses={201: shapes.ProcessSerializer})
    def create(self, request: Request) -> Response:
        """Uploads a process, and starts the analysis of its paths."""
        given = validated(shapes.ProcessUploadSerializer, request)
        return self.shown(uploading.create(self.user, **given).process, 201)

    def update(self, request: Request, pk: str) -> Response:
        """Renames the process."""
        process = self.get_object()
        uploading.rename(process, **validated(shapes.ProcessSerializer, request))
        return self.shown(process)

    def destroy(self, request: Request, pk: str) -> Response:
        """Deletes the process with all its versions, cases and results."""
        uploading.delete(self.get_object())
        return Response(status=204)

    @extend_schema(responses=shapes.ProcessVersionSerializer(many=True))
    @action(detail=True)
    def versions(self, request: Request, pk: str) -> Response:
        """The versions of the process."""
        rows = self.get_object().versions.defer("drawing")
        return self.paged(rows, shapes.ProcessVersionSerializer)

    @extend_schema(request=UPLOAD, responses={201: shapes.ProcessVersionSerializer})
    @versions.mapping.post
    def add_version(self, request: Request, pk: str) -> Response:
        """Uploads a new version. A .bpel file alone keeps the other files of the one before."""
        previous = self.get_object().latest
        given = validated(shapes.ProcessUploadSerializer, request, previous)
        version = uploading.add_version(previous, self.user, **given)
        return Response(shapes.ProcessVersionSerializer(version).data, 201)

    @extend_schema(responses=shapes.ProcessCaseSerializer(many=True))
    @action(detail=True)
    def cases(self, request: Request, pk: str) -> Response:
        """The cases of the process."""
        return self.paged(self.get_object().cases.all(), shapes.ProcessCaseSerializer)

    @extend_schema(
        request=shapes.ProcessCaseSerializer, responses={201: shapes.ProcessCaseSerializer}
    )
    @cases.mapping.post
    def write_case(self, request: Request, pk: str) -> Response:
        """Adds a case, written in YAML or JSON."""
        process, given = self.get_object(), validated(shapes.ProcessCaseSerializer, request)
        return Response(with_warnings(*repository.write(process, **given)), 201)

    @extend_schema(responses=FILE)
    @action(detail=True, url_path="cases/file")
    def export(self, request: Request, pk: str) -> FileResponse:
        """All cases with their histories, as the command line reads them."""
        return exported(self.get_object())

    @extend_schema(
        request={"multipart/form-data": shapes.ProcessCaseFileSerializer}, responses={204: None}
    )
    @export.mapping.post
    def import_cases(self, request: Request, pk: str) -> Response:
        """Imports a file of cases."""
        process, given = self.get_object(), validated(shapes.ProcessCaseFileSerializer, request)
        repository.import_cases(process, **given)
        return Response(status=204)


class Versions(Private):
    """The versions of all your processes, newest first."""

    serializer_class = shapes.ProcessVersionSerializer
    summaries = {"retrieve": "One version of a process, with what changed since the one before."}

    def get_queryset(self) -> QuerySet[ProcessVersion]:
        return access.versions_of(self.request.user).order_by("-created_at")

    def _started(self, rule: Callable[..., ProcessJob], shape: Any) -> Response:
        job = rule(self.get_object(), self.user, **validated(shape, self.request))
        return Response(shapes.ProcessJobSerializer(job).data, 202)

    @extend_schema(responses=ZIP)
    @action(detail=True)
    def files(self, request: Request, pk: str) -> FileResponse:
        """The files of this version, as a zip."""
        return archive_of(self.get_object())

    @extend_schema(responses=FILE)
    @action(detail=True)
    def drawing(self, request: Request, pk: str) -> FileResponse:
        """The process, drawn as SVG."""
        if not (drawing := self.get_object().drawing):
            raise NotFound("This process is too large to draw.")
        return download(drawing, "process.svg")

    @extend_schema(responses=shapes.ProcessJobDetailSerializer)
    @action(detail=True)
    def paths(self, request: Request, pk: str) -> Response:
        """The latest analysis of all paths."""
        job = testing.analysis_of(self.get_object())
        return Response(shapes.ProcessJobDetailSerializer(job).data)

    @extend_schema(request=shapes.ProcessAnalysisSerializer, responses=QUEUED)
    @paths.mapping.post
    def analyse(self, request: Request, pk: str) -> Response:
        """Starts an analysis of all paths, or of one `through` given activities."""
        return self._started(testing.analyse, shapes.ProcessAnalysisSerializer)

    @extend_schema(request=shapes.ProcessGenerationSerializer, responses=QUEUED)
    @action(detail=True, methods=["post"])
    def generate(self, request: Request, pk: str) -> Response:
        """Starts generating cases for the repository. Those that are stored stay as they are."""
        return self._started(testing.generate, shapes.ProcessGenerationSerializer)

    @extend_schema(request=shapes.ProcessRunSerializer, responses=QUEUED)
    @action(detail=True, methods=["post"])
    def run(self, request: Request, pk: str) -> Response:
        """Starts running the stored cases on this version."""
        return self._started(testing.run, shapes.ProcessRunSerializer)

    @extend_schema(request=shapes.ProcessInjectionSerializer, responses=QUEUED)
    @action(detail=True, methods=["post"])
    def inject(self, request: Request, pk: str) -> Response:
        """Makes, stores and runs a case for each fault at each invoke."""
        return self._started(testing.inject, shapes.ProcessInjectionSerializer)

    @extend_schema(parameters=ACTIVITY, responses=shapes.ProcessActivitySerializer)
    @action(detail=True)
    def values(self, request: Request, pk: str) -> Response:
        """Generated values for an invoke or a receive, and its declared faults."""
        return Response(isolating.offer(self.get_object(), request.GET.get("activity", "")))

    @extend_schema(responses=shapes.ProcessIsolationSerializer(many=True))
    @action(detail=True)
    def isolations(self, request: Request, pk: str) -> Response:
        """The activities that are isolated, with their values or faults."""
        return self.paged(self.get_object().isolations.all(), shapes.ProcessIsolationSerializer)

    @extend_schema(
        request=shapes.ProcessIsolationSerializer, responses=shapes.ProcessIsolationSerializer
    )
    @isolations.mapping.post
    def isolate(self, request: Request, pk: str) -> Response:
        """Isolates an activity, with values or a fault."""
        version, given = self.get_object(), validated(shapes.ProcessIsolationSerializer, request)
        return Response(shapes.ProcessIsolationSerializer(isolating.isolate(version, **given)).data)

    @extend_schema(parameters=ACTIVITY, responses={204: None})
    @isolations.mapping.delete
    def restore(self, request: Request, pk: str) -> Response:
        """Ends the isolation of an activity."""
        isolating.restore(self.get_object(), request.GET.get("activity", ""))
        return Response(status=204)

    @extend_schema(parameters=[OpenApiParameter("case", OpenApiTypes.UUID)], responses=FILE)
    @action(detail=True)
    def isolated(self, request: Request, pk: str) -> FileResponse:
        """The BPEL with its isolations, or with the answers of a case."""
        version = self.get_object()
        case = named_in_query(request._request, "case", version.process.cases.all())
        return transformed(version, case)

    @extend_schema(responses=shapes.ProcessPartnerSerializer(many=True))
    @action(detail=True)
    def partners(self, request: Request, pk: str) -> Response:
        """The partners that the process calls, and how each is answered."""
        rows = partnering.partners_of(self.get_object())
        return self.paged(rows, shapes.ProcessPartnerSerializer)

    @extend_schema(
        request=shapes.ProcessPartnerSerializer, responses=shapes.ProcessPartnerSerializer
    )
    @partners.mapping.post
    def set_partner(self, request: Request, pk: str) -> Response:
        """Sets one partner, for every version of the process."""
        version, fields = self.get_object(), validated(shapes.ProcessPartnerSerializer, request)
        partner = partnering.set_partner(_partner(version, fields.pop("link")), **fields)
        return Response(shapes.ProcessPartnerSerializer(partner).data)

    @extend_schema(request=shapes.ProcessLinkSerializer, responses=shapes.ProcessPartnerSerializer)
    @action(detail=True, methods=["post"], url_path="partners/proof")
    def prove(self, request: Request, pk: str) -> Response:
        """Looks for the token at a live partner's address."""
        partner = _partner(self.get_object(), **validated(shapes.ProcessLinkSerializer, request))
        partnering.prove(partner)
        return Response(shapes.ProcessPartnerSerializer(partner).data)


def _partner(version: ProcessVersion, link: str) -> Partner:
    found = {each.link: each for each in partnering.partners_of(version)}
    if link not in found:
        raise ValidationError({"link": f"It calls no partner '{link}'.{did_you_mean(link, found)}"})
    return found[link]
