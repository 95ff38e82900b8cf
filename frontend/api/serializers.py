"""What the API takes and gives."""

from typing import Any

from rest_framework import serializers

from certification.certificates.models import Certificate
from certification.runs.models import CoverageItem, Finding, Run
from portal.accounts.models import Organisation
from registry.services.models import Service
from registry.specifications import uploads
from registry.specifications.models import Specification
from registry.specifications.reading import Reading


class ProviderSerializer(serializers.ModelSerializer[Organisation]):
    class Meta:
        model = Organisation
        fields = ["id", "name"]


class SpecificationSerializer(serializers.ModelSerializer[Specification]):
    class Meta:
        model = Specification
        fields = ["name", "version", "kind", "digest"]


class ServiceSerializer(serializers.ModelSerializer[Service]):
    provider = ProviderSerializer()
    specification = SpecificationSerializer()
    certificate = serializers.SerializerMethodField(help_text="The id of the valid one, if any.")

    class Meta:
        model = Service
        fields = [
            *("id", "name", "description", "provider", "release", "endpoint", "specification"),
            *("side_effects", "status", "certificate", "created_at"),
        ]

    def get_certificate(self, service: Any) -> str | None:
        return next((str(each.id) for each in service.valid_certificates), None)


class SubmissionSerializer(serializers.ModelSerializer[Service]):
    files = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True),
        allow_empty=False,
        help_text="The specification's files, or one zip.",
    )
    params = serializers.JSONField(
        required=False, help_text="An object with a text for each parameter. Never given back."
    )

    class Meta:
        model = Service
        fields = ["files", "endpoint", "name", "release", "description", "side_effects", "params"]
        extra_kwargs = {
            name: {"required": False, "allow_blank": True} for name in ("name", "release")
        }

    def validate_files(self, files: list[Any]) -> Reading:
        return uploads.read_upload(uploads.contents_of(files))

    def validate_params(self, params: Any) -> dict[str, str]:
        texts = serializers.CharField(trim_whitespace=False, max_length=4000)
        return dict(serializers.DictField(child=texts).run_validation(params))


class ProofSerializer(serializers.Serializer[Any]):
    needed = serializers.BooleanField(help_text="Whether auditions wait for this proof.")
    token = serializers.CharField()
    url = serializers.CharField(help_text="Serve the token here, on a line of its own.")
    record = serializers.CharField(help_text="Or publish it in a TXT record of this name.")


class RunSerializer(serializers.ModelSerializer[Run]):
    certificate = serializers.UUIDField(source="certificate.id", read_only=True, allow_null=True)

    class Meta:
        model = Run
        fields = [
            *("id", "service", "number", "release", "endpoint", "side_effects", "seed", "state"),
            *("progress", "verdict", "summary", "basis", "calls", "seconds", "strategies"),
            *("doubts", "notes", "timings", "certificate"),
            *("created_at", "started_at", "finished_at"),
        ]


class FindingSerializer(serializers.ModelSerializer[Finding]):
    check = serializers.CharField(source="check_name")

    class Meta:
        model = Finding
        fields = ["number", "check", "level", "message", "operation", "requirement", "steps"]


class CoverageSerializer(serializers.ModelSerializer[CoverageItem]):
    class Meta:
        model = CoverageItem
        fields = ["kind", "name", "status", "requirement", "reason", "witness"]


class CertificateSerializer(serializers.ModelSerializer[Certificate]):
    class Meta:
        model = Certificate
        fields = [
            *("id", "service", "status", "status_reason", "status_changed_at"),
            *("issued_at", "expires_at", "claims", "jws"),
        ]
