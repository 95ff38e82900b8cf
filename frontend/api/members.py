"""The members of the organisation that a user acts for, and its invitations."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from frontend.api.resource import SIGNED_IN, Resource, validated
from portal.accounts import invitations, organisations
from portal.accounts.models import Invitation, Membership, Role, Scope
from portal.accounts.rights import require_admin


class MemberSerializer(serializers.ModelSerializer[Membership]):
    email = serializers.EmailField(source="user.email", read_only=True)
    role = serializers.ChoiceField(Role.choices)

    class Meta:
        model = Membership
        fields = ["id", "email", "role", "created_at"]


class InvitationSerializer(serializers.ModelSerializer[Invitation]):
    role = serializers.ChoiceField(Role.choices, default=Role.MEMBER)

    class Meta:
        model = Invitation
        fields = ["id", "email", "role", "created_at", "expires_at"]
        read_only_fields = ["expires_at"]


class NewInvitationSerializer(InvitationSerializer):
    link = serializers.CharField(read_only=True, help_text="Never given again.")

    class Meta(InvitationSerializer.Meta):
        fields = [*InvitationSerializer.Meta.fields, "link"]


class AcceptanceSerializer(serializers.Serializer[Any]):
    link = serializers.CharField(max_length=500)

    def validate_link(self, link: str) -> Invitation:
        if not (found := invitations.invitation_with(link.rstrip("/").rpartition("/")[2])):
            raise serializers.ValidationError("This link was used or cancelled, or has expired.")
        return found


class Members(Resource):
    """The members of the organisation that you act for."""

    queryset = Membership.objects.none()
    serializer_class = MemberSerializer
    permission_classes = SIGNED_IN
    scope, any_role = Scope.ORGANISATION, True  # a viewer may leave, and the rest takes an admin
    summaries = {"retrieve": "One member, with their role."}

    def get_queryset(self) -> QuerySet[Membership]:
        return organisations.members_of(self.user.organisation)

    def partial_update(self, request: Request, pk: str) -> Response:
        """Changes the member's role.

        For an admin. The last admin stays one.
        """
        member = self.get_object()
        require_admin(self.user)
        organisations.change_role(self.user, member, **validated(MemberSerializer, request))
        return self.shown(member)

    def destroy(self, request: Request, pk: str) -> Response:
        """Removes the member.

        For an admin. Anyone but the last admin may also remove themselves.
        """
        organisations.remove(self.user, self.get_object())
        return Response(status=204)


class Invitations(Resource):
    """The open invitations of the organisation that you act for."""

    queryset = Invitation.objects.none()
    serializer_class = InvitationSerializer
    permission_classes = SIGNED_IN
    scope = Scope.ORGANISATION
    summaries = {"retrieve": "One open invitation."}

    def get_queryset(self) -> QuerySet[Invitation]:
        return invitations.invitations_of(self.user.organisation)

    @extend_schema(responses={201: NewInvitationSerializer})
    def create(self, request: Request) -> Response:
        """Invites someone in a role, and gives the link.

        For an admin. The link is mailed to `email`. Without one, whoever has it may accept, once.
        """
        require_admin(self.user)
        invitation, link = invitations.invite(self.user, **validated(InvitationSerializer, request))
        return Response({**InvitationSerializer(invitation).data, "link": link}, 201)

    def destroy(self, request: Request, pk: str) -> Response:
        """Cancels the invitation. For an admin."""
        invitations.cancel(self.user, self.get_object())
        return Response(status=204)

    @extend_schema(request=AcceptanceSerializer, responses={204: None})
    @action(detail=False, methods=["post"], any_role=True)
    def accept(self, request: Request) -> Response:
        """Joins the organisation that sent you this link."""
        invitations.accept(self.user, validated(AcceptanceSerializer, request)["link"])
        return Response(status=204)
