from django.urls import path

from frontend.api.audit import AuditLog
from frontend.api.members import Invitations, Members
from frontend.api.organisations import Organisations
from frontend.guards.roles import any_role
from frontend.views import custody
from frontend.views import organisations as views

MEMBER = "organisation/members/<uuid:member_id>/"

pages = [
    path("organisation/", views.profile, name="organisation"),
    *(
        path(f"organisation/{part}/", views.change, {"part": part}, name=f"change_{part}")
        for part in views.CHANGES
    ),
    path("organisation/domain/verify/", views.verify_domain, name="verify_domain"),
    path("organisation/members/", views.members, name="members"),
    path(f"{MEMBER}role/", views.change_role, name="change_role"),
    path(f"{MEMBER}remove/", any_role(views.remove), name="remove_member"),  # a viewer may leave
    path(
        "organisation/invitations/<uuid:invitation_id>/cancel/",
        views.cancel_invitation,
        name="cancel_invitation",
    ),
    path("organisation/audit/", views.log, name="audit"),
    path("organisation/data/", custody.data, name="organisation_data"),
    path("organisation/data/export/", custody.export, name="export_organisation"),
]
resources = [
    ("organisations", Organisations, "organisation"),
    ("members", Members, "member"),
    ("invitations", Invitations, "invitation"),
    ("audit", AuditLog, "audit"),
]
