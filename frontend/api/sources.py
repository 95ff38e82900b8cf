"""A specification's files, as the API takes them and sums them up."""

from typing import Any

from django.core.exceptions import ValidationError
from rest_framework import serializers

from registry.services.addresses import portal_policy
from registry.specifications import uploads
from registry.specifications.models import Specification
from registry.specifications.reading import Reading, Upload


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


class UploadSerializer(serializers.Serializer[Any]):
    """Gives a `reading`, or None where no files came. Its instance holds the stored ones."""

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

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        source = [attrs.pop(name, None) for name in ("files", "paths", "url", "add_files")]
        try:
            return attrs | {"reading": self._read(*source)}
        except ValidationError as error:
            is_fetched = source[2] and not source[0]
            raise ValidationError({"url" if is_fetched else "files": error.messages}) from error

    def _read(self, files: Any, paths: Any, url: Any, add_files: Any) -> Reading | None:
        if not (files or url):
            return None
        holder = self.instance if add_files else None
        earlier = holder.specification.contents() if holder else []
        upload = Upload(uploads.contents_of(files or [], paths), url or "", earlier)
        return uploads.read_upload(upload, portal_policy())
