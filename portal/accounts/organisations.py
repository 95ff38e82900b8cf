"""Who belongs where."""

from django.db import transaction
from django.db.models import QuerySet

from portal.accounts.models import Membership, Organisation, User, Viewer


@transaction.atomic
def found_organisation(founder: User, name: str) -> Organisation:
    organisation = Organisation.objects.create(name=name)
    Membership.objects.create(user=founder, organisation=organisation)
    return organisation


def organisations_of(viewer: Viewer) -> QuerySet[Organisation]:
    if isinstance(viewer, User):
        return Organisation.objects.filter(members=viewer, members__is_active=True)
    return Organisation.objects.none()
