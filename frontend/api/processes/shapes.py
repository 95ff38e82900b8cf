"""What the API says of processes, and what it takes."""

from typing import Any

from django.core.exceptions import ValidationError
from rest_framework import serializers

from certification.engine.values.injection import KINDS
from certification.processes import isolating, partnering, repository, testing, uploading
from certification.processes.models import (
    Case,
    Isolation,
    Partner,
    Process,
    ProcessJob,
    ProcessVersion,
    Result,
)
from frontend.api.sources import UploadSerializer
from registry.services.models import Service
from registry.specifications import uploads
from registry.specifications.reading import Reading, Upload


def _ids(about: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), required=False, help_text=about)


def _yaml(about: str) -> serializers.CharField:
    return serializers.CharField(
        required=False,
        allow_blank=True,
        trim_whitespace=False,
        max_length=isolating.LONGEST_VALUES,
        help_text=f"{about}, as a text in YAML or JSON.",
    )


class ProcessSerializer(serializers.ModelSerializer[Process]):
    latest = serializers.UUIDField(source="latest_id", read_only=True, help_text="A version.")

    class Meta:
        model = Process
        fields = ["id", "name", "latest", "created_at"]


class ProcessVersionSerializer(serializers.ModelSerializer[ProcessVersion]):
    class Meta:
        model = ProcessVersion
        fields = ["id", "process", "number", "note", "digest", "summary", "changes", "created_at"]


class ProcessUploadSerializer(UploadSerializer):
    """Its instance is the version before, if there is one."""

    url = None  # type: ignore[assignment]
    files = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True),
        help_text="The .bpel file with its imports and any partners' protocols, or one zip.",
    )
    name = serializers.CharField(required=False, allow_blank=True, max_length=100)
    note = serializers.CharField(required=False, allow_blank=True, max_length=200)

    def _read(self, files: Any, paths: Any, url: Any, add_files: Any) -> Reading:
        if not files:
            raise ValidationError("Give the files of the process.")
        earlier = self.instance.contents() if self.instance and add_files else []
        upload = Upload(uploads.contents_of(files, paths), earlier=earlier)
        return uploading.read_upload(upload, self.instance)


class ProcessAnalysisSerializer(serializers.Serializer[Any]):
    through = _ids("Activities or branches that one path is to pass. Without any, all paths.")


class ProcessGenerationSerializer(serializers.Serializer[Any]):
    aim = serializers.ChoiceField(list(testing.AIMS.items()))
    through = _ids("For the aim `through`: activities or branches.")


class ProcessRunSerializer(serializers.Serializer[Any]):
    cases = serializers.ListField(
        child=serializers.UUIDField(),
        required=False,
        max_length=repository.MOST_CASES,
        help_text="By default, all.",
    )
    touched = serializers.BooleanField(
        required=False, help_text="Only those that pass a change since the version before."
    )


class ProcessInjectionSerializer(serializers.Serializer[Any]):
    at = _ids("Invokes. By default, each.")
    faults = serializers.ListField(
        child=serializers.ChoiceField(KINDS), required=False, allow_empty=False
    )
    seconds = serializers.IntegerField(required=False, min_value=1, max_value=testing.LONGEST_DELAY)
    variant = serializers.IntegerField(required=False, min_value=1, max_value=testing.MOST_VARIANTS)
    values = _yaml("Wrong data of your own")


class ProcessIsolationSerializer(serializers.ModelSerializer[Isolation]):
    values = _yaml("Fields that are laid over generated ones")

    class Meta:
        model = Isolation
        fields = ["activity", "values", "fault"]


class ProcessActivitySerializer(serializers.Serializer[Any]):
    activity = serializers.CharField(write_only=True)
    values = serializers.CharField(read_only=True, help_text="Generated ones, as YAML.")
    faults = serializers.ListField(child=serializers.CharField(), read_only=True)


class ProcessLinkSerializer(serializers.Serializer[Any]):
    link = serializers.CharField()


class VisibleService(serializers.PrimaryKeyRelatedField[Service]):
    def get_queryset(self) -> Any:
        return partnering.candidates(self.context["request"].user)


class ProcessPartnerSerializer(serializers.ModelSerializer[Partner]):
    service = VisibleService(required=False, allow_null=True, pk_field=serializers.UUIDField())
    params = serializers.DictField(child=serializers.CharField(max_length=1_000), required=False)
    obstacle = serializers.SerializerMethodField(help_text="Why it may not be called now.")
    proof = serializers.SerializerMethodField(help_text="How to prove control of the address.")

    class Meta:
        model = Partner
        fields = [
            *("link", "mode", "address", "side_effects", "service", "params"),
            *("obstacle", "proof"),
        ]
        extra_kwargs = {"mode": {"required": True}}

    def get_obstacle(self, partner: Partner) -> str:
        return " ".join(error.messages) if (error := partnering.obstacle(partner)) else ""

    def get_proof(self, partner: Partner) -> dict[str, Any] | None:
        return partnering.proof_of(partner)


class ProcessCaseSerializer(serializers.ModelSerializer[Case]):
    content = serializers.JSONField(source="data", read_only=True, help_text="The text, as read.")
    text = serializers.CharField(
        trim_whitespace=False, max_length=repository.LONGEST_TEXT, help_text="YAML or JSON."
    )
    warnings = serializers.ListField(
        child=serializers.CharField(),
        read_only=True,
        default=list,
        help_text="Only after a change: where it does not fit the latest version.",
    )

    class Meta:
        model = Case
        read_only_fields = ["id", "process", "made_for", "name", "type", "created_at", "edited_at"]
        fields = [*read_only_fields, "text", "content", "warnings"]


class ProcessCaseFileSerializer(serializers.Serializer[Any]):
    file = serializers.FileField()


class ProcessAcceptanceSerializer(serializers.Serializer[Any]):
    version = serializers.UUIDField()


class ProcessJobSerializer(serializers.ModelSerializer[ProcessJob]):
    class Meta:
        model = ProcessJob
        fields = [
            *("id", "version", "action", "arguments", "state", "cancelled", "progress"),
            *("verdict", "summary", "failure", "created_at"),
        ]


class ProcessJobDetailSerializer(ProcessJobSerializer):
    class Meta(ProcessJobSerializer.Meta):
        fields = [*ProcessJobSerializer.Meta.fields, "result"]


class ProcessResultSerializer(serializers.ModelSerializer[Result]):
    class Meta:
        model = Result
        fields = ["job", "case", "status", "details"]
