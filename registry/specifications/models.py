"""Specifications as uploaded. A row never changes: a correction is a new row."""

from typing import Any

from django.db import models
from django.db.models.functions import Length

from portal.accounts.models import Entity, Organisation, User

MOST_WORDS = 10
SEARCHED = ("name", "route", "group", "documentation")
TESTS = ("operations", "transitions", "cases")


class Specification(Entity):
    owner = models.ForeignKey(Organisation, models.PROTECT, related_name="specifications")
    name = models.TextField()
    version = models.TextField(blank=True)
    kind = models.CharField(max_length=20)
    digest = models.CharField(max_length=64)
    summary = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "digest"], name="stored_once")]

    def __str__(self) -> str:
        return f"{self.name} {self.version}".strip()

    def contents(self) -> list[tuple[str, bytes]]:
        return [file.pair() for file in self.files.all()]

    def sizes(self) -> "models.QuerySet[Any]":
        return self.files.order_by("name").values("name", size=Length("content"))

    def requirements(self, profile: str = "") -> list[dict[str, Any]]:
        """Those in the profile's scope. One that only a test names is in every profile."""
        found: list[dict[str, Any]] = self.summary["requirements"]
        named = [set(e["requirements"]) for e in self.summary["profiles"] if e["name"] == profile]
        return [each for each in found if not (named and each["listed"]) or each["id"] in named[0]]

    def untested(self) -> list[dict[str, Any]]:
        """The requirements that no operation, transition or case stands for."""
        return [each for each in self.requirements() if not any(each[key] for key in TESTS)]

    def offered(self, profile: str) -> list[dict[str, Any]]:
        """The operations that a service of this profile has to offer."""
        named = [set(e["operations"]) for e in self.summary["profiles"] if e["name"] == profile]
        return [each for each in self.operations() if not named or each["name"] in named[0]]

    def operations(self, query: str = "") -> list[dict[str, Any]]:
        """Those whose name, route, group or documentation hold every word of the query."""
        words = query.casefold().split()[:MOST_WORDS]
        texts = (
            (each, " ".join(each[key] for key in SEARCHED).casefold())
            for each in self.summary["operations"]
        )
        return [each for each, text in texts if all(word in text for word in words)]


class Derivation(models.Model):
    """What was worked out from the files once it was asked for, such as a protocol's diagram."""

    specification = models.ForeignKey(Specification, models.CASCADE, related_name="derivations")
    key = models.CharField(max_length=50)
    content = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["specification", "key"], name="derived_once")
        ]

    def __str__(self) -> str:
        return self.key


class File(models.Model):
    name = models.TextField()
    content = models.BinaryField()

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    def pair(self) -> tuple[str, bytes]:
        return self.name, bytes(self.content)


class SpecificationFile(File):
    specification = models.ForeignKey(Specification, models.CASCADE, related_name="files")


class KeptFile(File):
    """An upload from a form that was sent back, since a browser cannot fill in a file field."""

    user = models.ForeignKey(User, models.CASCADE, related_name="kept_files")
    batch = models.UUIDField()
    created_at = models.DateTimeField(auto_now_add=True)
