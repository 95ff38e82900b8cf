from django.urls import URLPattern, URLResolver, include, path, re_path

from frontend.views import mocks, revisions, specifications
from registry.services.addresses import MOCK_PATH

PROTOCOL = "protocols/<int:number>/"

parts = [
    path("", specifications.overview, name="specification"),
    path("warnings/", specifications.warnings, name="warnings"),
    path("operations/<int:number>/", specifications.operation, name="operation"),
    path("requirements/", specifications.requirements, name="requirements"),
    path("requirements/edit/", revisions.requirement, name="requirement"),
    path("profiles/edit/", revisions.profile, name="profile"),
    path("files/", revisions.sources, name="sources"),
    path("files/edit/", revisions.source, name="source"),
    path("protocols/", specifications.protocol, name="protocol"),
    path("protocols/new/", revisions.editor, name="editor"),
    path("protocols/new/preview/", revisions.preview, name="preview"),
    path(PROTOCOL, specifications.protocol, name="protocol"),
    path(f"{PROTOCOL}edit/", revisions.editor, name="editor"),
    path(f"{PROTOCOL}preview/", revisions.preview, name="preview"),
    path(f"{PROTOCOL}labels/", revisions.binding, name="binding"),
    path("suites/", specifications.suites, name="suites"),
    path("<part>/<int:number>.<form>", specifications.export, name="export"),
    path("mock/", mocks.address, name="mock_address"),
    path("mock/trial/", mocks.trial, name="trial"),
    path("strength/", mocks.strength, name="strength"),
]
held: list[URLPattern | URLResolver] = [
    path("specification.zip", specifications.files, name="files"),
    path("specification/", include(parts)),
]

pages = [
    path("services/<uuid:service_id>/", include(held)),
    path("versions/<uuid:version_id>/", include((held, "version"))),
    re_path(f"^{MOCK_PATH}$", mocks.serve, name="mock"),
    re_path(f"^{MOCK_PATH}/", mocks.serve),
]
