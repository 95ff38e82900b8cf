"""Applications for certification, for their providers and certifiers."""

from collections.abc import Callable
from typing import Any, cast
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from certification.reviews import access, deciding, library
from certification.reviews.applying import attempts_before
from certification.reviews.dossier import Dossier
from certification.reviews.models import Review
from frontend.api import review_serializers as shapes
from frontend.api.resource import SIGNED_IN, Resource, validated
from portal.accounts.models import Scope, User


class Reviews(Resource):
    """The reviews of your services, and those that ask you to certify. Newest first."""

    serializer_class = shapes.ReviewSerializer
    permission_classes = SIGNED_IN
    scope = Scope.REVIEWS
    summaries = {"retrieve": "One review, with its stage and decision."}

    def get_queryset(self) -> QuerySet[Review]:
        return access.reviews_visible_to(self.request.user)

    @extend_schema(parameters=[shapes.ReviewFilterSerializer])
    def list(self, request: Request, *arguments: Any, **options: Any) -> Response:
        asked = shapes.ReviewFilterSerializer().run_validation(request.query_params)
        return self.paged(self.get_queryset().filter(**asked), shapes.ReviewSerializer)

    @extend_schema(responses=shapes.DossierSerializer)
    @action(detail=True)
    def evidence(self, request: Request, pk: str) -> Response:
        """The current runs by requirement, and what stands in the way of approval."""
        return Response(shapes.DossierSerializer(Dossier(self.get_object())).data)

    @extend_schema(responses=shapes.AttemptSerializer(many=True))
    @action(detail=True)
    def attempts(self, request: Request, pk: str) -> Response:
        """Every run for certification, oldest first, also those of earlier applications."""
        attempts = attempts_before(self.get_object()).select_related("run")
        return self.paged(attempts, shapes.AttemptSerializer)

    @extend_schema(request=None)
    @attempts.mapping.post
    def run_again(self, request: Request, pk: str) -> Response:
        """Runs the specification and each addition again. Waivers lapse."""
        return self._act(deciding.run_again)

    @extend_schema(responses=shapes.MessageSerializer(many=True))
    @action(detail=True)
    def messages(self, request: Request, pk: str) -> Response:
        """The certifier's questions and the provider's answers."""
        return self.paged(self.get_object().messages.all(), shapes.MessageSerializer)

    @extend_schema(request=shapes.MessageSerializer)
    @messages.mapping.post
    def write(self, request: Request, pk: str) -> Response:
        """Writes the certifier's question, or the provider's answer."""
        review, user = self.get_object(), cast(User, request.user)
        deciding.write(review, user, **validated(shapes.MessageSerializer, request))
        return self.shown(review)

    @extend_schema(request=shapes.WaivingSerializer)
    @action(detail=True, methods=["post"])
    def waivers(self, request: Request, pk: str) -> Response:
        """Waives points of the evidence. The certificate will show each, and the reason."""
        return self._act(deciding.waive, shapes.WaivingSerializer)

    @extend_schema(responses={200: shapes.ReviewSerializer})
    @action(detail=True, methods=["delete"], url_path="waivers/<slug:point>")
    def withdraw_waiver(self, request: Request, pk: str, point: str) -> Response:
        """Withdraws the waiver of one point."""
        return self._act(deciding.withdraw_waiver, point_id=point)

    @extend_schema(request=shapes.AddingSerializer)
    @action(detail=True, methods=["post"])
    def additions(self, request: Request, pk: str) -> Response:
        """Adds a material from your library to the audition, and runs it."""

        def add(review: Review, user: User, material: UUID) -> None:
            if not (found := library.library_of(user).filter(id=material).first()):
                raise ValidationError({"material": "Your library has no such material."})
            library.add(review, user, found)

        return self._act(add, shapes.AddingSerializer)

    @extend_schema(responses={200: shapes.ReviewSerializer})
    @action(detail=True, methods=["delete"], url_path="additions/<uuid:material>")
    def remove_addition(self, request: Request, pk: str, material: UUID) -> Response:
        """Takes an added material out of the audition."""
        found = get_object_or_404(self.get_object().materials, id=material)
        return self._act(library.remove, material=found)

    @extend_schema(request=shapes.ApprovalSerializer)
    @action(detail=True, methods=["post"])
    def approve(self, request: Request, pk: str) -> Response:
        """Approves the application, and issues the certificate. For its certifier."""
        return self._act(deciding.approve, shapes.ApprovalSerializer)

    @extend_schema(request=shapes.RejectionSerializer)
    @action(detail=True, methods=["post"])
    def reject(self, request: Request, pk: str) -> Response:
        """Rejects the application, with a reason. For its certifier."""
        return self._act(deciding.reject, shapes.RejectionSerializer)

    def _act(self, rule: Callable[..., object], serializer: Any = None, **given: Any) -> Response:
        user = cast(User, self.request.user)
        review = access.require_reviewer(user, self.get_object())
        rule(review, user, **given, **(validated(serializer, self.request) if serializer else {}))
        return self.shown(review)
