"""A service's facet as a whole, and its matrix."""

from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse, HttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import serializers, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from certification.facets import keeping, matrix, recordings, serving
from certification.facets.access import comparisons_visible_to
from certification.facets.models import Assertions, Comparison, StoredSuite
from frontend.api.contracts.shapes import ContractSuppliesSerializer
from frontend.api.facets import parts
from frontend.api.facets.recordings import RecordingSerializer
from frontend.api.resource import ZIP, Resource, validated
from frontend.forms.facets import EXTENTS
from frontend.views.facets.facet import as_xml, as_zip
from portal.accounts.models import Scope
from registry.services.listing import visible_to
from registry.services.models import Service
from registry.specifications.uploads import contents_of


class FacetSerializer(serializers.ModelSerializer[Service]):
    address = serializers.SerializerMethodField(help_text="Of its first level, as XML.")

    class Meta:
        model = Service
        fields = ["id", "name", "release", "address"]

    def get_address(self, service: Service) -> str:
        return serving.facet_address(service)


class FacetAdditionSerializer(parts.FacetFactsSerializer):
    files = serializers.ListField(
        child=serializers.FileField(), required=False, help_text="Suites, levels, or a facet."
    )

    class Meta(parts.FacetFactsSerializer.Meta):
        fields = ["files", *parts.FacetFactsSerializer.Meta.fields]


class FacetAddedSerializer(serializers.Serializer[Any]):
    suites = parts.FacetPartSerializer(many=True)
    assertions = parts.FacetPartSerializer(many=True)


class ListeningSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=100, required=False, allow_blank=True)


class ExploringSerializer(ListeningSerializer, ContractSuppliesSerializer):
    extent = serializers.ChoiceField(EXTENTS, required=False)


class ComparingSerializer(serializers.Serializer[Any]):
    runs = serializers.ListField(child=serializers.UUIDField())


class MatrixCellSerializer(serializers.ModelSerializer[Comparison]):
    class Meta:
        model = Comparison
        fields = ["id", "release", "cases", "strong", "soft", "untested"]


class MatrixLineSerializer(serializers.Serializer[Any]):
    suite = serializers.UUIDField(source="suite.id")
    name = serializers.CharField(source="suite.name")
    acquired_on = serializers.CharField(source="suite.release")
    cells = serializers.ListField(child=MatrixCellSerializer(allow_null=True))


class MatrixSerializer(serializers.Serializer[Any]):
    releases = serializers.ListField(child=serializers.CharField())
    lines = MatrixLineSerializer(many=True)


class ComparisonSerializer(MatrixCellSerializer):
    class Meta(MatrixCellSerializer.Meta):
        fields = [*MatrixCellSerializer.Meta.fields, "suite", "failures"]


class Facets(Resource):
    """The facets of the services that you may see, each by its service's id."""

    serializer_class = FacetSerializer
    scope = Scope.SERVICES
    summaries = {"retrieve": "One service's facet, with the address of its XML."}

    def get_queryset(self) -> QuerySet[Service]:
        return visible_to(self.request.user)

    @extend_schema(request=FacetAdditionSerializer, responses={201: FacetAddedSerializer})
    @action(detail=True, methods=["post"])
    def add(self, request: Request, pk: str) -> Response:
        """Adds suites and QoS assertions from `files` or `text`. They are private unless shared."""
        service, given = self.get_object(), validated(FacetAdditionSerializer, request)
        added = keeping.add(service, self.user, contents_of(given.pop("files", [])), **given)
        kinds = {"suites": StoredSuite, "assertions": Assertions}
        told = {key: [e for e in added if isinstance(e, kind)] for key, kind in kinds.items()}
        return self._made(FacetAddedSerializer, told)

    @extend_schema(request=ExploringSerializer, responses={201: RecordingSerializer})
    @action(detail=True, methods=["post"])
    def record(self, request: Request, pk: str) -> Response:
        """Starts a run that explores the service, and records its answers as a suite."""
        service, given = self.get_object(), validated(ExploringSerializer, request)
        return self._made(RecordingSerializer, recordings.record(service, self.user, **given))

    @extend_schema(request=ListeningSerializer, responses={201: RecordingSerializer})
    @action(detail=True, methods=["post"])
    def listen(self, request: Request, pk: str) -> Response:
        """Opens a recording proxy, for an hour at most. Only this answer holds its address."""
        service, given = self.get_object(), validated(ListeningSerializer, request)
        recording = recordings.listen(service, self.user, **given)
        return self._made(RecordingSerializer, recording, has_opened=True)

    @extend_schema(request=ContractSuppliesSerializer, responses={201: ComparingSerializer})
    @action(detail=True, methods=["post"])
    def compare(self, request: Request, pk: str) -> Response:
        """Runs your suites and the provider's on the present release, to fill the matrix."""
        service, given = self.get_object(), validated(ContractSuppliesSerializer, request)
        runs = matrix.compare(service, self.user, **given)
        return self._made(ComparingSerializer, {"runs": [each.id for each in runs]})

    @extend_schema(responses=MatrixSerializer)
    @action(detail=True, url_path="matrix")
    def failed_cases(self, request: Request, pk: str) -> Response:
        """The matrix: how each suite fares on each release."""
        return Response(MatrixSerializer(matrix.matrix_of(request.user, self.get_object())).data)

    @extend_schema(responses=ZIP)
    @action(detail=True)
    def archive(self, request: Request, pk: str) -> FileResponse:
        """A zip of all that is shared, as XML on two levels."""
        return as_zip(serving.archive(self.get_object()))

    @extend_schema(
        parameters=[OpenApiParameter("wsdl", int, description="The number of an import.")],
        responses={(200, "application/xml"): bytes},
    )
    @action(detail=True)
    def wsdl(self, request: Request, pk: str) -> HttpResponse:
        """The service's WSDL, with the link to the facet."""
        number = request.query_params.get("wsdl") or "0"
        return as_xml(serving.wsdl(request.user, self.get_object(), number))

    def _made(self, serializer: Any, made: object, **more: object) -> Response:
        context = {**self.get_serializer_context(), **more}
        return Response(serializer(made, context=context).data, status.HTTP_201_CREATED)


@extend_schema_view(list=extend_schema(parameters=[parts.OfServiceSerializer]))
class Comparisons(Resource):
    """The cells of matrices, with expected against actual."""

    serializer_class = ComparisonSerializer
    summaries = {"retrieve": "One cell of a matrix, with its failures."}

    def get_queryset(self) -> QuerySet[Comparison]:
        visible = comparisons_visible_to(self.request.user)
        return parts.of_service(self.request, visible, "suite__service")
