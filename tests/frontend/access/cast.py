"""One of each role, each in an organisation of its own, and a read-only viewer at the provider."""

from types import SimpleNamespace

from portal.accounts.models import Organisation, Role, User
from tests.actors.members import colleague
from tests.actors.providers import provider

NOBODY = frozenset()
VISITOR, OUTSIDER, PROVIDER, BODY, CERTIFIER, SUBSCRIBER, OPERATOR = (
    frozenset([role])
    for role in ("visitor", "outsider", "provider", "body", "certifier", "subscriber", "operator")
)
SIGNED_IN = OUTSIDER | PROVIDER | BODY | CERTIFIER | SUBSCRIBER | OPERATOR
ANYONE = VISITOR | SIGNED_IN


def assemble(examples):
    """The outsider is a body and a certifier too, so that a grant alone opens nothing."""
    users = {role: provider(role.title()) for role in sorted(SIGNED_IN)}
    for grant, role in (("is_body", "body"), ("is_certifier", "certifier")):
        Organisation.objects.filter(name__in=[role.title(), "Outsider"]).update(**{grant: True})
    User.objects.filter(id=users["operator"].id).update(is_operator=True)
    fresh = {role: User.objects.get(id=user.id) for role, user in users.items()}
    viewer = colleague(users["provider"], Role.VIEWER)
    return SimpleNamespace(visitor=None, viewer=viewer, examples=examples, **fresh)
