from django.urls import path, re_path

from frontend.views import mocks, revisions, specifications
from registry.services.addresses import MOCK_PATH

SPECIFICATION = "services/<uuid:service_id>/specification/"
PROTOCOL = f"{SPECIFICATION}protocols/<int:number>/"

pages = [
    path("services/<uuid:service_id>/specification.zip", specifications.files, name="files"),
    path(SPECIFICATION, specifications.overview, name="specification"),
    path(f"{SPECIFICATION}warnings/", specifications.warnings, name="warnings"),
    path(f"{SPECIFICATION}operations/<int:number>/", specifications.operation, name="operation"),
    path(f"{SPECIFICATION}protocols/", specifications.protocol, name="protocol"),
    path(f"{SPECIFICATION}protocols/new/", revisions.editor, name="editor"),
    path(f"{SPECIFICATION}protocols/new/preview/", revisions.preview, name="preview"),
    path(PROTOCOL, specifications.protocol, name="protocol"),
    path(f"{PROTOCOL}edit/", revisions.editor, name="editor"),
    path(f"{PROTOCOL}preview/", revisions.preview, name="preview"),
    path(f"{PROTOCOL}labels/", revisions.binding, name="binding"),
    path(f"{SPECIFICATION}suites/", specifications.suites, name="suites"),
    path(f"{SPECIFICATION}<part>/<int:number>.<form>", specifications.export, name="export"),
    path(f"{SPECIFICATION}mock/", mocks.address, name="mock_address"),
    path(f"{SPECIFICATION}strength/", mocks.strength, name="strength"),
    re_path(f"^{MOCK_PATH}$", mocks.serve, name="mock"),
    re_path(f"^{MOCK_PATH}/", mocks.serve),
]
