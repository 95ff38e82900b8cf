from django.urls import path

from frontend.api.audit import WholeAuditLog
from frontend.api.operator import AllOrganisations, Outbox
from frontend.views import operator
from portal.accounts.models import Capacity

ORGANISATION = "operator/organisations/<uuid:organisation_id>/"

pages = [
    path("operator/", operator.organisations, name="operator"),
    path(ORGANISATION, operator.organisation, name="operator_organisation"),
    path(f"{ORGANISATION}name/", operator.rename, name="operator_rename"),
    path(f"{ORGANISATION}domain/withdraw/", operator.withdraw_domain, name="withdraw_domain"),
    *(
        path(
            f"{ORGANISATION}{capacity}/{act}/", view, {"capacity": capacity}, name=f"{act}_capacity"
        )
        for capacity in Capacity.values
        for act, view in (("grant", operator.grant), ("refuse", operator.refuse))
    ),
    path("operator/mail/", operator.mail, name="operator_mail"),
    path("operator/mail/<uuid:mail_id>/retry/", operator.retry_mail, name="retry_mail"),
    path("operator/audit/", operator.log, name="operator_audit"),
]
resources = [
    ("operator/organisations", AllOrganisations, "operator-organisation"),
    ("operator/mail", Outbox, "operator-mail"),
    ("operator/audit", WholeAuditLog, "operator-audit"),
]
