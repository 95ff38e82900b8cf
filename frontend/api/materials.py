"""A certifier's library."""

from typing import Any, cast

from django.db.models import QuerySet
from django.http import FileResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from certification.reviews import library
from certification.reviews.models import Material
from frontend.api.resource import SIGNED_IN, ZIP, Resource, validated
from frontend.views.reviews.library import archive_of
from portal.accounts.models import Scope, User
from registry.specifications.uploads import contents_of


class MaterialSerializer(serializers.ModelSerializer[Material]):
    class Meta:
        model = Material
        fields = ["id", "name", "kind", "digest", "contents", "created_at"]


class ShelvingSerializer(serializers.Serializer[Any]):
    files = serializers.ListField(child=serializers.FileField(), help_text="Files, or one zip.")
    name = serializers.CharField(max_length=100, default="", allow_blank=True)


class Materials(Resource):
    """A certifier's own specifications, suites and protocols."""

    serializer_class = MaterialSerializer
    permission_classes = SIGNED_IN
    scope = Scope.REVIEWS
    summaries = {"retrieve": "One material of your library, with what it contains."}

    def get_queryset(self) -> QuerySet[Material]:
        return library.library_of(self.request.user)

    @extend_schema(request={MultiPartParser.media_type: ShelvingSerializer})
    def create(self, request: Request) -> Response:
        """Adds a material to a certifier's library."""
        library.require_certifier(user := cast(User, request.user))
        given = validated(ShelvingSerializer, request)
        material = library.shelve(user, contents_of(given["files"]), given["name"])
        return self.shown(material, status.HTTP_201_CREATED)

    def destroy(self, request: Request, pk: str) -> Response:
        """Removes the material from your library. Reviews that use it keep it."""
        library.unshelve(self.get_object(), cast(User, request.user))
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(responses=ZIP)
    @action(detail=True)
    def files(self, request: Request, pk: str) -> FileResponse:
        """The material's files as a zip."""
        return archive_of(self.get_object())
