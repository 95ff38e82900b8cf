"""What the home page shows, the one search, and the check of a certificate."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from certification.certificates.checking import presented
from certification.jobs import queue
from certification.jobs.models import Job
from frontend.api.certificates import CertificateSerializer
from frontend.api.resource import SIGNED_IN, Resource, validated
from frontend.forms.checking import LONGEST_STATEMENT
from frontend.home.desks import desks_of
from frontend.searching import KINDS, find
from portal.accounts.models import Scope, User
from portal.accounts.organisations import organisations_of

HITS_OF_A_KIND = 20


class TodoSerializer(serializers.Serializer[Any]):
    title = serializers.CharField()
    detail = serializers.CharField()
    urgency = serializers.ChoiceField(["urgent", "waiting", "next"])
    url = serializers.CharField(help_text="The path of the page on which to do it.")


class ChecklistStepSerializer(serializers.Serializer[Any]):
    title = serializers.CharField()
    is_done = serializers.BooleanField()


class DeskSerializer(serializers.Serializer[Any]):
    role = serializers.CharField()
    todos = TodoSerializer(many=True)
    checklist = ChecklistStepSerializer(many=True)


class Home(viewsets.ViewSet):
    permission_classes = SIGNED_IN

    @extend_schema(responses=DeskSerializer(many=True))
    def list(self, request: Request) -> Response:
        """What needs doing now, for each role that your organisation has."""
        assert isinstance(request.user, User)
        return Response(DeskSerializer(desks_of(request.user), many=True).data)


class SearchQuerySerializer(serializers.Serializer[Any]):
    q = serializers.CharField(help_text="Words that must all occur, or an id.")
    kind = serializers.ChoiceField(KINDS, required=False, help_text="All three, if left out.")
    page = serializers.IntegerField(default=1, min_value=1, max_value=10_000)


class HitSerializer(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(KINDS)
    id = serializers.UUIDField()
    name = serializers.CharField()
    url = serializers.CharField(help_text="The path of its page.")


class Search(viewsets.ViewSet):
    @extend_schema(parameters=[SearchQuerySerializer], responses=HitSerializer(many=True))
    def list(self, request: Request) -> Response:
        """Searches all that you may see. A page holds up to 20 hits of each kind."""
        asked = SearchQuerySerializer().run_validation(request.query_params)
        first = (asked["page"] - 1) * HITS_OF_A_KIND
        hits = [
            {"kind": kind, "id": row.id, "name": str(row), "url": row.get_absolute_url()}
            for kind, rows in find(request.user, asked["q"]).items()
            if asked.get("kind", kind) == kind
            for row in rows[first : first + HITS_OF_A_KIND]
        ]
        return Response(HitSerializer(hits, many=True).data)


class PresentedSerializer(serializers.Serializer[Any]):
    certificate = serializers.CharField(
        max_length=LONGEST_STATEMENT, help_text="Its address, its id or its compact JWS."
    )


class Verification(viewsets.ViewSet):
    authentication_classes = ()  # nothing changes, so no token needs a scope
    permission_classes = (AllowAny,)

    @extend_schema(request=PresentedSerializer, responses={200: CertificateSerializer})
    def create(self, request: Request) -> Response:
        """Checks a certificate: gives its present status, or 400 if it was not issued here."""
        found = presented(validated(PresentedSerializer, request)["certificate"])
        return Response(CertificateSerializer(found).data)


class JobSerializer(serializers.ModelSerializer[Job]):
    class Meta:
        model = Job
        fields = ["id", "kind", "state", "progress", "cancelled", "failure", "created_at"]


class Jobs(Resource):
    """Your organisation's long work that is no run: measurements, trials and process jobs."""

    serializer_class = JobSerializer
    permission_classes = SIGNED_IN
    scope = Scope.SERVICES
    summaries = {"retrieve": "One job, with its state and progress."}

    def get_queryset(self) -> QuerySet[Job]:
        own = Job.objects.filter(organisation__in=organisations_of(self.request.user))
        return own.defer("result").order_by("-created_at", "id")

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: str) -> Response:
        """Cancels a job that has not finished."""
        queue.cancel(job := self.get_object())
        return self.shown(job)
