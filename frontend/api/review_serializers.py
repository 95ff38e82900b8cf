"""Reviews, as the API takes and gives them."""

from typing import Any

from rest_framework import serializers

from certification.reviews.deciding import LONGEST_MESSAGE
from certification.reviews.models import Attempt, Message, Review, Stage
from certification.runs.models import Verdict
from frontend.api.certificates import ReasonSerializer


class ReviewSerializer(serializers.ModelSerializer[Review]):
    service_name = serializers.CharField(source="service.name")
    provider = serializers.CharField(source="service.provider.name")
    specification = serializers.CharField(source="version")

    class Meta:
        model = Review
        fields = [
            *("id", "service", "service_name", "provider", "version", "specification"),
            *("certifier", "is_automatic", "stage", "verdict", "revision", "reason"),
            *("decided_by", "decided_at", "certificate", "concerns", "created_at"),
        ]


class ReviewFilterSerializer(serializers.Serializer[Any]):
    service = serializers.UUIDField(required=False)
    stage = serializers.ChoiceField(Stage.choices, required=False)
    verdict = serializers.ChoiceField(Verdict.choices, required=False)


class AttemptSerializer(serializers.ModelSerializer[Attempt]):
    verdict = serializers.CharField(source="run.verdict")
    summary = serializers.CharField(source="run.summary")

    class Meta:
        model = Attempt
        fields = ["run", "review", "material", "is_current", "verdict", "summary"]


class PointSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    requirement = serializers.CharField()
    text = serializers.CharField()
    level = serializers.CharField()
    outcome = serializers.ChoiceField(["met", "failed", "untested"])
    by_addition = serializers.BooleanField(help_text="Only a test of the certifier's checks it.")
    findings = serializers.SerializerMethodField(help_text="Their numbers in the run.")
    blocks = serializers.BooleanField(help_text="Whether it stands in the way of approval.")
    waiver = serializers.CharField(allow_null=True, help_text="The reason, if it is waived.")

    def get_findings(self, point: Any) -> list[int]:
        return [each.number for each in point.findings]


class PartSerializer(serializers.Serializer[Any]):
    attempt = AttemptSerializer()
    points = PointSerializer(many=True)


class DossierSerializer(serializers.Serializer[Any]):
    revision = serializers.IntegerField(source="review.revision")
    obstacles = serializers.ListField(child=serializers.CharField())
    parts = PartSerializer(many=True)


class ApprovalSerializer(serializers.Serializer[Any]):
    revision = serializers.IntegerField(help_text="That of the evidence which you have seen.")


class RejectionSerializer(ApprovalSerializer, ReasonSerializer):
    pass


class WaivingSerializer(ReasonSerializer):
    points = serializers.ListField(child=serializers.CharField(), help_text="Ids in the evidence.")


class AddingSerializer(serializers.Serializer[Any]):
    material = serializers.UUIDField(help_text="From your library.")


class MessageSerializer(serializers.ModelSerializer[Message]):
    text = serializers.CharField(max_length=LONGEST_MESSAGE)

    class Meta:
        model = Message
        fields = ["author", "organisation", "is_question", "text", "created_at"]
        read_only_fields = ["author", "organisation", "is_question"]
