"""What the operator allows an organisation and each of its users."""

from collections.abc import Iterable
from uuid import UUID

from certification.limits.models import Defaults, Enrolment, Terms

RUNS_AT_ONCE = 3  # so that one user leaves room on a portal with one worker
TERMS = [field.name for field in Terms._meta.fields]


def terms_of(organisations: Iterable[UUID]) -> dict[UUID, Defaults]:
    """For each, the defaults with its plan laid over them. They are not to be saved."""
    defaults = Defaults.current()
    defaults.runs_at_once = defaults.runs_at_once or RUNS_AT_ONCE
    terms = dict.fromkeys(organisations, defaults)
    usual = {field.name: getattr(defaults, field.name) for field in Defaults._meta.fields}
    for each in Enrolment.objects.filter(organisation__in=terms).select_related("plan"):
        own = {name: value for name in TERMS if (value := getattr(each.plan, name))}
        terms[each.organisation_id] = Defaults(**usual | own)
    return terms
