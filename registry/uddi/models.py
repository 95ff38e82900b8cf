"""UDDI's entities, each kept as its publisher wrote it, and the terms by which it is found."""

from django.db import models

from portal.accounts.models import ApiToken, Organisation
from portal.accounts.sealed_addresses import AddressField
from registry.services.models import Service
from registry.specifications.models import Specification
from registry.standards.models import Version
from registry.uddi.wire.elements import Element, from_text

ACCESS = ("is_public", "owner")
BY_DATE = ("changed_at", "id")
SORTED = ("sort_name", "changed_at")


class Kind(models.TextChoices):
    BUSINESS = "business"
    SERVICE = "service"
    BINDING = "binding"
    TMODEL = "tModel", "tModel"

    @property
    def key_name(self) -> str:
        return f"{self.value}Key"


class Entry(models.Model):
    """One table holds all four kinds, since a key is unique across them."""

    key = models.CharField(max_length=255, unique=True)
    kind = models.CharField(max_length=10, choices=Kind)
    owner = models.ForeignKey(Organisation, models.CASCADE, null=True, related_name="entries")
    parent = models.ForeignKey(
        "self", models.CASCADE, null=True, related_name="children", db_index=False
    )
    position = models.IntegerField(default=0)  # within its parent
    document = AddressField()  # without the entities that it contains
    name = models.CharField(max_length=255, blank=True)
    # As UTF-8, which every database sorts by code point, whatever its locale.
    sort_name = models.BinaryField(default=b"")
    sort_folded = models.BinaryField(default=b"")

    is_public = models.BooleanField(default=False)
    is_hidden = models.BooleanField(default=False)  # a deleted tModel: read by key, but not found
    is_signed = models.BooleanField(default=False)
    is_made = models.BooleanField(default=False)  # by the portal, and not saved by a publisher

    # A binding is one service of the directory. Without one, `reason` says why.
    service = models.OneToOneField(Service, models.CASCADE, null=True, related_name="template")
    reason = models.TextField(blank=True)
    # What a made tModel stands for, or what a binding's service claimed when it was last mirrored.
    specification = models.ForeignKey(Specification, models.CASCADE, null=True, related_name="+")
    version = models.ForeignKey(Version, models.CASCADE, null=True, related_name="+")

    created_at = models.DateTimeField(auto_now_add=True)
    modified_at = models.DateTimeField()
    changed_at = models.DateTimeField()  # it, or something in it that its readers can see

    class Meta:
        # Each holds all that a find needs, so that only the page's own documents are read.
        indexes = [
            models.Index(fields=["kind", "sort_name", *BY_DATE, *ACCESS], name="entry_by_name"),
            models.Index(
                fields=["kind", "sort_folded", *BY_DATE, *ACCESS, "sort_name"],
                name="entry_by_folded",
            ),
            models.Index(fields=["kind", *BY_DATE, *ACCESS], name="entry_by_date"),
            models.Index(fields=["id", "kind", *ACCESS, "parent", *SORTED], name="entry_by_id"),
            models.Index(fields=["parent", "kind", *ACCESS, "id"], name="entry_by_parent"),
            models.Index(fields=["parent", "service"], name="entry_of_service"),
        ]

    def __str__(self) -> str:
        return self.name or self.key

    def element(self) -> Element:
        """A copy, free to be changed."""
        return from_text(self.document)


class Term(models.Model):
    """One spelling of a name, a reference or an address. See `registry.uddi.terms`."""

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="terms", db_index=False)
    token = models.TextField()
    label = models.TextField(blank=True)  # a name's language, a keyName or a useType
    modes = models.SmallIntegerField()  # a bit for each way of matching that spells it so
    group = models.IntegerField(default=0)  # the number of its keyedReferenceGroup

    class Meta:
        indexes = [
            models.Index(
                fields=["token", "entry", "modes"],
                opclasses=["text_pattern_ops", "int8_ops", "int2_ops"],
                name="term_by_token",
            ),
            models.Index(fields=["entry", "token", "modes"], name="term_by_entry"),
        ]

    def __str__(self) -> str:
        return self.token


class Fingerprint(models.Model):
    """A tModel that a binding names. It repeats where the binding is and who may see it, so that
    the services and businesses with a common tModel are found without reading each binding."""

    key = models.CharField(max_length=255)
    binding = models.ForeignKey(Entry, models.CASCADE, related_name="fingerprint", db_index=False)
    service = models.BigIntegerField()
    business = models.BigIntegerField()
    owner = models.ForeignKey(Organisation, models.CASCADE, related_name="+", db_index=False)
    is_public = models.BooleanField()

    class Meta:
        indexes = [
            models.Index(
                fields=["key", "business", "service", "binding", *ACCESS], name="print_by_key"
            ),
            models.Index(fields=["service", "key", *ACCESS, "binding"], name="print_by_service"),
            models.Index(fields=["binding", "key", *ACCESS], name="print_by_binding"),
        ]

    def __str__(self) -> str:
        return self.key


class Category(models.Model):
    """A value in a service's category bag that the directory shows."""

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="categories")
    name = models.CharField(max_length=255)
    folded = models.TextField()

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["folded", "entry"], name="category_by_name")]

    def __str__(self) -> str:
        return self.name


class Projection(models.Model):
    """A business shows a service that belongs to another."""

    business = models.ForeignKey(Entry, models.CASCADE, related_name="projections")
    service = models.ForeignKey(Entry, models.CASCADE, related_name="projected_in")
    position = models.IntegerField()

    def __str__(self) -> str:
        return f"{self.service} in {self.business}"


class Assertion(models.Model):
    """A relationship. Each side holds the `publisherAssertion` that its owner made, if it did."""

    source = models.ForeignKey(Entry, models.CASCADE, related_name="assertions_from")
    target = models.ForeignKey(Entry, models.CASCADE, related_name="assertions_to")
    identity = models.CharField(max_length=64, unique=True)  # a digest of the keys and reference
    by_source = models.TextField(blank=True)
    by_target = models.TextField(blank=True)
    modified_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["modified_at", "id"]

    def __str__(self) -> str:
        return f"{self.source} to {self.target}"


class Partition(models.Model):
    """The keys under one domain, which one organisation chooses."""

    domain = models.CharField(max_length=255, unique=True)
    owner = models.ForeignKey(Organisation, models.CASCADE, related_name="partitions")

    def __str__(self) -> str:
        return f"uddi:{self.domain}"


class AuthToken(models.Model):
    """What `get_authToken` gave. Only its digest is kept, and it ends with its API token."""

    digest = models.CharField(max_length=64, unique=True)
    token = models.ForeignKey(ApiToken, models.CASCADE, related_name="+")
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"For {self.token}"
