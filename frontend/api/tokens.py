"""A user's own tokens."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from frontend.api.resource import SIGNED_IN, Resource, validated
from portal.accounts import tokens
from portal.accounts.models import ApiToken, Scope


class TokenSerializer(serializers.ModelSerializer[ApiToken]):
    scopes = serializers.ListField(child=serializers.ChoiceField(Scope.choices))
    days = serializers.IntegerField(write_only=True, default=tokens.USUAL_DAYS)

    class Meta:
        model = ApiToken
        fields = ["id", "name", "scopes", "days", "created_at", "expires_at", "used_at"]
        read_only_fields = ["expires_at", "used_at"]


class NewTokenSerializer(TokenSerializer):
    secret: Any = serializers.CharField(read_only=True, help_text="Never given again.")

    class Meta(TokenSerializer.Meta):
        fields = [*TokenSerializer.Meta.fields, "secret"]


class Tokens(Resource):
    """Your own tokens for the organisation that you act for."""

    queryset = ApiToken.objects.none()
    serializer_class = TokenSerializer
    permission_classes = SIGNED_IN
    scope, any_role = Scope.ORGANISATION, True
    summaries = {"retrieve": "One of your tokens, without its secret."}

    def get_queryset(self) -> QuerySet[ApiToken]:
        return tokens.tokens_of(self.user)

    @extend_schema(responses={201: NewTokenSerializer})
    def create(self, request: Request) -> Response:
        """Makes a token. One made by a token has neither more scopes nor a longer life."""
        secret = tokens.issue_token(self.user, **validated(TokenSerializer, request))
        token = self.get_queryset().get(digest=tokens.digest_of(secret))
        return Response({**TokenSerializer(token).data, "secret": secret}, 201)

    def destroy(self, request: Request, pk: str) -> Response:
        """Revokes the token."""
        tokens.revoke_token(self.user, self.get_object())
        return Response(status=204)
