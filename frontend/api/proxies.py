"""Dependencies, their proxies, and audition credentials."""

from typing import Any, cast
from uuid import UUID

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import GenericViewSet

from certification.proxies import dependencies, routing
from certification.proxies.models import Dependency
from frontend.api.resource import SIGNED_IN, validated
from frontend.views.proxies import link_to
from portal.accounts.models import Scope, User
from registry.services import proxies
from registry.services.listing import owned_by
from registry.services.models import Service


class LinkSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField(
        source="target.id", allow_null=True, help_text="Of the service or version depended on."
    )
    name = serializers.CharField()
    origin = serializers.ChoiceField(["declared", "named", "called"])
    proxy = serializers.CharField(source="address", help_text="Empty where the name fits nothing.")
    route = serializers.CharField(source="route.words", allow_null=True)
    stubbed = serializers.BooleanField(source="is_stubbed")


class NamingSerializer(serializers.Serializer[Any]):
    dependency = serializers.CharField(
        max_length=200, help_text="The name or id of a listed service or a published version."
    )


class StubbingSerializer(serializers.Serializer[Any]):
    stubbed = serializers.BooleanField(help_text="Whether the mock is to answer every call.")


class AuditionCredentialSerializer(serializers.Serializer[Any]):
    credential = serializers.CharField(help_text="Shown this once.")


class ForwardingSerializer(serializers.Serializer[Any]):
    allowed = serializers.BooleanField()


class EdgeSerializer(serializers.ModelSerializer[Dependency]):
    class Meta:
        model = Dependency
        fields = ["service", "on_service", "on_version"]


class Edges(mixins.ListModelMixin, GenericViewSet[Dependency]):
    """The directory's dependency graph."""

    serializer_class = EdgeSerializer

    def get_queryset(self) -> QuerySet[Dependency]:
        return dependencies.public_dependencies()


class ServiceProxies(GenericViewSet[Service]):
    serializer_class = LinkSerializer
    lookup_value_converter = "uuid"
    permission_classes = SIGNED_IN
    scope = Scope.SERVICES

    def get_queryset(self) -> QuerySet[Service]:
        return owned_by(self.request.user)

    @extend_schema(responses=LinkSerializer(many=True))
    @action(detail=True, url_path="dependencies")
    def links(self, request: Request, pk: str) -> Response:
        """The service's dependencies, with the addresses of their proxies."""
        page = self.paginate_queryset(cast(Any, dependencies.links_of(self.get_object())))
        return self.get_paginated_response(LinkSerializer(page, many=True).data)

    @extend_schema(request=NamingSerializer, responses={201: LinkSerializer})
    @links.mapping.post
    def name_dependency(self, request: Request, pk: str) -> Response:
        """Names a dependency of the service, which gets a proxy."""
        service = self.get_object()
        row = dependencies.name_dependency(service, **validated(NamingSerializer, request))
        link = link_to(service, row.target.id)
        return Response(LinkSerializer(link).data, status.HTTP_201_CREATED)

    @extend_schema(request=StubbingSerializer)
    @action(detail=True, methods=["put"], url_path="dependencies/<uuid:target_id>")
    def stub(self, request: Request, pk: str, target_id: UUID) -> Response:
        """Chooses whether the dependency's mock answers every call."""
        link = link_to(service := self.get_object(), target_id)
        dependencies.set_stubbed(link, validated(StubbingSerializer, request)["stubbed"])
        return Response(LinkSerializer(link_to(service, target_id)).data)

    @extend_schema(responses={204: None})
    @stub.mapping.delete
    def remove(self, request: Request, pk: str, target_id: UUID) -> Response:
        """Removes a dependency of the service."""
        dependencies.remove_dependency(link_to(self.get_object(), target_id))
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=None, responses={201: AuditionCredentialSerializer})
    @action(detail=True, methods=["post"], url_path="audition-credential")
    def credential(self, request: Request, pk: str) -> Response:
        """Makes the service's audition credential, in place of the one before.

        It is for the test deployment, whose look-ups then give proxies.
        """
        secret = proxies.issue_credential(self.get_object(), cast(User, request.user))
        return Response({"credential": secret}, status.HTTP_201_CREATED)

    @extend_schema(responses={204: None})
    @credential.mapping.delete
    def revoke(self, request: Request, pk: str) -> Response:
        """Revokes the service's audition credential."""
        proxies.revoke_credential(self.get_object(), cast(User, request.user))
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(responses=ForwardingSerializer)
    @action(detail=True)
    def forwarding(self, request: Request, pk: str) -> Response:
        """Whether other providers' auditions may reach this service through their proxies."""
        return Response({"allowed": routing.has_consent(self.get_object())})

    @extend_schema(request=ForwardingSerializer, responses=ForwardingSerializer)
    @forwarding.mapping.put
    def set_forwarding(self, request: Request, pk: str) -> Response:
        """Allows or forbids other providers' proxies to forward to this service."""
        service, given = self.get_object(), validated(ForwardingSerializer, request)
        routing.set_consent(service, cast(User, request.user), given["allowed"])
        return Response(given)
