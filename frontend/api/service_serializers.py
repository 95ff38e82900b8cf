"""Services, as the API takes and gives them."""

from typing import Any

from django.core.exceptions import ValidationError
from rest_framework import serializers

from certification.runs.supplies import verify_credentials
from frontend.views.common import owns
from portal.accounts.models import Organisation
from registry.services.addresses import portal_policy
from registry.services.models import Service
from registry.specifications import uploads
from registry.specifications.models import Specification
from registry.specifications.reading import Reading, Upload


class ProviderSerializer(serializers.ModelSerializer[Organisation]):
    class Meta:
        model = Organisation
        fields = ["id", "name"]


class SpecificationSerializer(serializers.ModelSerializer[Specification]):
    bindings = serializers.ListField(source="summary.bindings", child=serializers.DictField())
    missing = serializers.ListField(
        source="summary.missing", child=serializers.CharField(), help_text="Imports not supplied."
    )
    warnings = serializers.SerializerMethodField(help_text="How many there are.")

    class Meta:
        model = Specification
        fields = ["name", "version", "kind", "digest", "bindings", "missing", "warnings"]

    def get_warnings(self, specification: Specification) -> int:
        return len(specification.summary["warnings"])


class ServiceSerializer(serializers.ModelSerializer[Service]):
    provider = ProviderSerializer()
    specification = SpecificationSerializer()
    endpoint = serializers.SerializerMethodField(help_text="Only its provider gets its query.")
    certificate = serializers.SerializerMethodField(help_text="The id of the valid one, if any.")

    class Meta:
        model = Service
        fields = [
            *("id", "name", "description", "provider", "release", "endpoint", "specification"),
            *("side_effects", "binding", "status", "certificate", "created_at"),
        ]

    def get_endpoint(self, service: Service) -> str:
        is_own = "?" in service.endpoint and owns(self.context["request"].user, service)
        return service.endpoint if is_own else service.public_endpoint

    def get_certificate(self, service: Any) -> str | None:
        return next((str(each.id) for each in service.valid_certificates), None)


class SubmissionSerializer(serializers.ModelSerializer[Service]):
    files = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True),
        required=False,
        help_text="The specification's files, or one zip.",
    )
    paths = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        help_text="For a folder: each file's path within it, in the order of the files.",
    )
    url = serializers.CharField(
        required=False, max_length=2000, help_text="A live WSDL or OpenAPI document, to be fetched."
    )
    add_files = serializers.BooleanField(
        required=False, help_text="In a change: add to the stored files instead of replacing them."
    )
    params = serializers.JSONField(
        required=False, help_text="An object with a text for each parameter. Never given back."
    )
    credentials = serializers.JSONField(
        required=False,
        help_text="An object like the file of `audition run --credentials`. Never given back.",
    )

    class Meta:
        model = Service
        fields = [
            *("files", "paths", "url", "add_files", "endpoint", "name", "release", "description"),
            *("side_effects", "binding", "params", "credentials"),
        ]
        extra_kwargs = {
            name: {"required": False, "allow_blank": True} for name in ("name", "release")
        }

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        source = [attrs.pop(name, None) for name in ("files", "paths", "url", "add_files")]
        try:
            return attrs | {"reading": self._read(*source)}
        except ValidationError as error:
            is_fetched = source[2] and not source[0]
            raise ValidationError({"url" if is_fetched else "files": error.messages}) from error

    def _read(self, files: Any, paths: Any, url: Any, add_files: Any) -> Reading | None:
        if not (files or url):
            if self.instance:
                return None
            raise ValidationError("Either the specification's files or its url is required.")
        service = self.instance if add_files else None
        earlier = service.specification.contents() if service else []
        upload = Upload(uploads.contents_of(files or [], paths), url or "", earlier)
        return uploads.read_upload(upload, portal_policy())

    def validate_credentials(self, credentials: Any) -> Any:
        if not isinstance(credentials, dict):
            raise ValidationError('Give an object, such as {"bearer": "TOKEN"}.')
        verify_credentials(credentials)
        return credentials

    def validate_params(self, params: Any) -> dict[str, str]:
        texts = serializers.CharField(trim_whitespace=False, max_length=4000)
        return dict(serializers.DictField(child=texts).run_validation(params))


class ProofSerializer(serializers.Serializer[Any]):
    needed = serializers.BooleanField(help_text="Whether auditions wait for this proof.")
    token = serializers.CharField()
    url = serializers.CharField(help_text="Serve the token here, on a line of its own.")
    record = serializers.CharField(help_text="Or publish it in a TXT record of this name.")
