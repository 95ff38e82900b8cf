from allauth.account import views as allauth
from django.urls import path, re_path

from frontend.views import account, mocks, public, revisions, runs, services, specifications
from registry.services.addresses import MOCK_PATH

SPECIFICATION = "services/<uuid:service_id>/specification/"
PROTOCOL = f"{SPECIFICATION}protocols/<int:number>/"

urlpatterns = [
    path("", public.home, name="home"),
    path("directory/", public.directory, name="directory"),
    path("certificates/<uuid:certificate_id>/", public.certificate, name="certificate"),
    path(".well-known/jwks.json", public.keys, name="keys"),
    path("schemas/<slug:name>.schema.json", public.native_schema, name="format"),
    path("healthz", public.health, name="health"),
    path("services/", services.dashboard, name="dashboard"),
    path("services/new/", services.submit, name="submit"),
    path("services/<uuid:service_id>/", services.detail, name="service"),
    path("services/<uuid:service_id>/edit/", services.edit, name="edit"),
    path("services/<uuid:service_id>/prove/", services.prove, name="prove"),
    path("services/<uuid:service_id>/run/", services.run_again, name="run_again"),
    path("services/<uuid:service_id>/forget/", services.forget_values, name="forget_values"),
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
    path("runs/<uuid:run_id>/findings/<int:number>/replay/", runs.replay, name="replay"),
    path("runs/<uuid:run_id>/findings/<int:number>.<form>", runs.finding_file, name="finding_file"),
    path("runs/<uuid:run_id>/", runs.detail, name="run"),
    path("runs/<uuid:run_id>/coverage/", runs.coverage, name="coverage"),
    path("runs/<uuid:run_id>/values/", runs.values, name="values"),
    path("accounts/", account.account, name="account"),
    # Only those of allauth's pages that need no mail server.
    path("accounts/signup/", allauth.signup, name="account_signup"),
    path("accounts/login/", allauth.login, name="account_login"),
    path("accounts/logout/", allauth.logout, name="account_logout"),
    path("accounts/inactive/", allauth.account_inactive, name="account_inactive"),
    path("accounts/password/", allauth.password_change, name="account_change_password"),
]
