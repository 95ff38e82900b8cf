"""The organisations that a user belongs to."""

from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from certification.custody import erasing
from frontend.api.resource import SIGNED_IN, ZIP, Resource, validated
from frontend.views.custody import export_of
from portal.accounts import capacities, domains, organisations
from portal.accounts.models import Capacity, CapacityRequest, Organisation, Scope
from portal.accounts.rights import require_admin
from registry.services.addresses import portal_policy


class CapacityRequestSerializer(serializers.ModelSerializer[CapacityRequest]):
    capacity = serializers.ChoiceField(Capacity.choices)
    reason = serializers.CharField(max_length=2000)

    class Meta:
        model = CapacityRequest
        fields = ["capacity", "reason", "created_at"]


class OrganisationSerializer(serializers.ModelSerializer[Organisation]):
    capacity_requests = CapacityRequestSerializer(many=True, read_only=True)

    class Meta:
        model = Organisation
        fields = ["id", "name", "domain", "is_body", "is_certifier", "capacity_requests"]
        read_only_fields = ["domain", "is_body", "is_certifier"]


class OwnOrganisationSerializer(OrganisationSerializer):
    is_current = serializers.SerializerMethodField(help_text="Whether you act for it.")

    class Meta(OrganisationSerializer.Meta):
        fields = [*OrganisationSerializer.Meta.fields, "is_current"]

    def get_is_current(self, organisation: Organisation) -> bool:
        return bool(organisation == self.context["request"].user.organisation)


class DeletionSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(help_text="Its name, to confirm that this one is meant.")


class DomainSerializer(serializers.Serializer[Any]):
    domain = serializers.CharField(max_length=253)


class DomainClaimSerializer(DomainSerializer):
    token = serializers.CharField(read_only=True)
    record = serializers.CharField(read_only=True, help_text="The TXT record to put the token in.")
    url = serializers.CharField(read_only=True, help_text="Or where to serve it.")


class Organisations(Resource):
    """Your organisations.

    A token sees only its own, and only the one that you act for can be changed.
    """

    queryset = Organisation.objects.none()
    serializer_class = OwnOrganisationSerializer
    permission_classes = SIGNED_IN
    scope, any_role = Scope.ORGANISATION, True  # whatever changes one takes an admin
    summaries = {"retrieve": "One of your organisations."}

    def get_queryset(self) -> QuerySet[Organisation]:
        if self.action not in ("list", "retrieve", "switch"):
            return Organisation.objects.filter(id=self.user.organisation.id)
        own = Organisation.objects.filter(memberships__in=organisations.memberships_of(self.user))
        return own.prefetch_related("capacity_requests").order_by("name", "id")

    @extend_schema(request=OrganisationSerializer, responses={201: OrganisationSerializer})
    def create(self, request: Request) -> Response:
        """Founds an organisation, with you as its admin."""
        given = validated(OrganisationSerializer, request)
        founded = organisations.found_organisation(self.user, **given)
        return Response(OrganisationSerializer(founded).data, 201)

    @extend_schema(request=OrganisationSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        """Renames the organisation. For an admin."""
        organisation = self._administered()
        organisations.rename(self.user, **validated(OrganisationSerializer, request))
        return self.shown(organisation)

    @extend_schema(request=None, responses={204: None})
    @action(detail=True, methods=["post"])
    def switch(self, request: Request, pk: str) -> Response:
        """Makes your sessions act for it. A token always acts for its own."""
        organisations.switch(self.user.memberships.get(organisation=self.get_object()))
        return Response(status=204)

    @extend_schema(responses=DomainClaimSerializer)
    @action(detail=True)
    def domain(self, request: Request, pk: str) -> Response:
        """The domain that waits to be verified, and how to prove control of it."""
        if not (claim := domains.claim_of(self.get_object())):
            raise NotFound("No domain is waiting to be verified. PUT one here.")
        return Response(domains.instructions(claim))

    @extend_schema(request=DomainSerializer, responses=DomainClaimSerializer)
    @domain.mapping.put
    def claim_domain(self, request: Request, pk: str) -> Response:
        """Names the domain to be verified. For an admin."""
        self._administered()
        claim = domains.claim_domain(self.user, **validated(DomainSerializer, request))
        return Response(domains.instructions(claim))

    @extend_schema(request=None)
    @domain.mapping.post
    def verify_domain(self, request: Request, pk: str) -> Response:
        """Looks for the token, and verifies the domain if it is there. For an admin."""
        organisation = self._administered()
        domains.verify_domain(self.user, portal_policy())
        return self.shown(organisation)

    @extend_schema(request=CapacityRequestSerializer, responses={202: OwnOrganisationSerializer})
    @action(detail=True, methods=["post"], url_path="capacities")
    def ask(self, request: Request, pk: str) -> Response:
        """Asks the operator to let it act as a standards body or certifier. For an admin."""
        organisation = self._administered()
        capacities.ask(self.user, **validated(CapacityRequestSerializer, request))
        return self.shown(organisation, 202)

    @extend_schema(request=None, responses=ZIP)
    @action(detail=True, methods=["post"])
    def export(self, request: Request, pk: str) -> FileResponse:
        """A zip of its records, files, certificates and evidence, without secrets. For an admin."""
        self._administered()
        return export_of(self.user)

    @extend_schema(request=DeletionSerializer, responses={204: None})
    @action(detail=True, methods=["post"])
    def deletion(self, request: Request, pk: str) -> Response:
        """Deletes it for good, revokes its certificates and ends its contracts. For an admin.

        Published specifications, issued certificates, their evidence and the audit log stay.
        """
        self._administered()
        erasing.delete_organisation(self.user, **validated(DeletionSerializer, request))
        return Response(status=204)

    def _administered(self) -> Any:
        organisation = self.get_object()
        require_admin(self.user)
        return organisation
