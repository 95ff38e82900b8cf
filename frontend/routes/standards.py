from django.urls import path

from frontend.api.standards import Standards
from frontend.api.versions import Versions
from frontend.views import standards, versions

STANDARD = "standards/<uuid:standard_id>/"
VERSION = "versions/<uuid:version_id>/"

pages = [
    path("standards/", standards.index, name="standards"),
    path("standards/new/", standards.terms, name="terms"),
    path(STANDARD, standards.detail, name="standard"),
    path(f"{STANDARD}edit/", standards.terms, name="terms"),
    path(f"{STANDARD}delete/", standards.delete, name="delete_standard"),
    path(f"{STANDARD}compare/", standards.compare, name="compare"),
    path(f"{STANDARD}draft/", versions.draft, name="draft"),
    path(VERSION, versions.detail, name="version"),
    path(f"{VERSION}edit/", versions.redraft, name="redraft"),
    path(f"{VERSION}publish/", versions.publish, name="publish"),
    path(f"{VERSION}discard/", versions.discard, name="discard_draft"),
    path(f"{VERSION}deprecate/", versions.deprecate, name="deprecate"),
    path(f"{VERSION}withdraw/", versions.withdraw, name="withdraw_version"),
    path(f"{VERSION}implementers/", versions.implementers, name="implementers"),
    path(f"{VERSION}implementers.csv", versions.export, name="implementers_csv"),
]
resources = [("standards", Standards, "standard"), ("versions", Versions, "version")]
