"""The suites and QoS assertions that are stored with services."""

from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers, status
from rest_framework.decorators import action
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from certification.facets import keeping, minimising, serving
from certification.facets.access import parts_owned_by, parts_visible_to
from certification.facets.models import Assertions, Minimising, Stored, StoredSuite
from frontend.api.resource import FILE, ZIP, Resource, validated
from frontend.views.facets.facet import as_zip
from frontend.views.facets.parts import as_yaml
from portal.accounts.models import Scope, User

FACTS = ["strategy", "tool", "coverage", "release", "is_shared"]


class FacetPartSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    service = serializers.UUIDField(source="service_id")
    name = serializers.CharField()
    owner = serializers.CharField()
    strategy = serializers.CharField()
    tool = serializers.CharField()
    coverage = serializers.CharField()
    release = serializers.CharField()
    is_shared = serializers.BooleanField()
    created_at = serializers.DateTimeField()
    summary = serializers.DictField(
        help_text="A suite's `cases`, `fields` and `left_out`, or the `objectives` of assertions."
    )
    notes = serializers.SerializerMethodField(help_text="Only for its owner.")

    def get_notes(self, part: Stored) -> list[str]:
        viewer = self.context["request"].user
        is_owner = isinstance(viewer, User) and viewer.organisation.id == part.owner_id
        return list(part.notes) if is_owner else []


class FacetFactsSerializer(serializers.ModelSerializer[StoredSuite]):
    text = serializers.CharField(
        required=False, trim_whitespace=False, max_length=keeping.LONGEST_TEXT
    )

    class Meta:
        model = StoredSuite
        fields = ["text", *FACTS]
        extra_kwargs = {"release": {"required": False}}


class OfServiceSerializer(serializers.Serializer[Any]):
    service = serializers.UUIDField(required=False)


class SoftFieldsSerializer(serializers.Serializer[Any]):
    soft = serializers.DictField(
        child=serializers.ListField(child=serializers.CharField()),
        help_text="By operation, such as `locate: [result.country]`. Others stay as they are.",
    )


class MinimisingSerializer(serializers.ModelSerializer[Minimising]):
    class Meta:
        model = Minimising
        fields = ["id", "state", "most_calls", "made", "failure", "created_at"]


class SmallerSuiteSerializer(serializers.Serializer[Any]):
    most_calls = serializers.IntegerField(required=False, min_value=1, max_value=1_000_000)


def of_service(request: Request, rows: QuerySet[Any], field: str = "service") -> QuerySet[Any]:
    asked = OfServiceSerializer(data=request.query_params)
    asked.is_valid(raise_exception=True)
    service = asked.validated_data.get("service")
    return rows.filter(**{field: service}) if service else rows


@extend_schema_view(list=extend_schema(parameters=[OfServiceSerializer]))
class Parts(Resource):
    model: Any
    serializer_class = FacetPartSerializer
    scope = Scope.SERVICES

    def get_queryset(self) -> QuerySet[Any]:
        changes = self.action in ("partial_update", "destroy", "soft")
        rows = (parts_owned_by if changes else parts_visible_to)(self.request.user, self.model)
        return of_service(self.request, rows.defer("text"))

    @extend_schema(request=FacetFactsSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        """Changes its text, the facts about it, or whether it is shared. For its owner."""
        part = self.get_object()
        keeping.change(part, self.user, **validated(FacetFactsSerializer, request, part))
        return self.shown(part)

    def destroy(self, request: Request, pk: str) -> Response:
        """Removes it from the facet. Contracts keep their copies."""
        keeping.remove(self.get_object(), self.user)
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(responses=FILE)
    @action(detail=True)
    def text(self, request: Request, pk: str) -> FileResponse:
        """Its text, as native YAML."""
        return as_yaml(self.get_object())

    @extend_schema(responses=ZIP)
    @action(detail=True)
    def archive(self, request: Request, pk: str) -> FileResponse:
        """A zip that holds it as a facet of its own."""
        part = self.get_object()
        return as_zip(serving.archive(part.service, part))


class AssertionSets(Parts):
    """Your QoS assertions, and those that others share. Add them under `facets`."""

    model = Assertions
    summaries = {"retrieve": "One set of QoS assertions."}


class Suites(Parts):
    """Your suites, and those that others share. Add them under `facets`."""

    model = StoredSuite
    summaries = {"retrieve": "One stored suite, with its cases."}

    @extend_schema(request=SoftFieldsSerializer)
    @action(detail=True, methods=["post"])
    def soft(self, request: Request, pk: str) -> Response:
        """Chooses the fields that the soft check compares."""
        suite = self.get_object()
        keeping.choose_soft(suite, self.user, validated(SoftFieldsSerializer, request)["soft"])
        return self.shown(suite)

    @extend_schema(responses=MinimisingSerializer(many=True))
    @action(detail=True, permission_classes=[IsAuthenticated])
    def smaller(self, request: Request, pk: str) -> Response:
        """Your organisation's jobs that make this suite smaller, the latest first."""
        jobs = minimising.minimisings_of(self.get_object(), self.user)
        return self.paged(jobs, MinimisingSerializer)

    @extend_schema(request=SmallerSuiteSerializer, responses={202: MinimisingSerializer})
    @smaller.mapping.post
    def minimise(self, request: Request, pk: str) -> Response:
        """Starts making a private suite of the fewest cases with the same coverage and strength."""
        suite, given = self.get_object(), validated(SmallerSuiteSerializer, request)
        job = minimising.request(suite, self.user, **given)
        return Response(MinimisingSerializer(job).data, status.HTTP_202_ACCEPTED)
