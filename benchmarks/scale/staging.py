"""Makes real rows of every kind through the portal's own rules: the scenes of the access walk."""

from types import SimpleNamespace

from django.db import transaction
from django.db.models import Value
from django.db.models.functions import Concat, Now
from django.test import override_settings

from certification.contracts import drafting
from certification.contracts.models import Contract
from certification.runs.models import OPEN, Run, State, Verdict
from portal.accounts.models import User
from portal.demo.examples.host import ExampleHost
from registry.standards.models import Standard
from tests.actors.contractors import checked, drafted
from tests.frontend.access.cast import SIGNED_IN, assemble
from tests.frontend.access.routes import AREAS

FIRST = ("selections", "contracts")  # they expect no other listed service, and no other alert


def stage(staged):
    """Adds to `staged` the values of each area that it lacks, and gives the cast."""
    with ExampleHost() as examples, override_settings(RUN_CALLS=150):
        cast = _recalled(examples) if staged else assemble(examples)
        for name in dict.fromkeys([*FIRST, *AREAS]):
            if name not in staged:
                staged[name] = _scene(name, cast)
    return cast


def _recalled(examples):
    users = {role: User.objects.get(email=f"{role}@example.org") for role in SIGNED_IN}
    return SimpleNamespace(visitor=None, examples=examples, **users)


@transaction.atomic
def _scene(name, cast):
    """Leaves nothing that the next scene could trip over."""
    standards = list(Standard.objects.values_list("id", flat=True))
    values = AREAS[name].scene(cast)
    Standard.objects.exclude(id__in=standards).update(name=Concat("name", Value(f" for {name}")))
    if name == "contracts":
        _measure(Contract.objects.get(id=values["contract"]), cast.subscriber)
    ended = {"state": State.FINISHED, "verdict": Verdict.INCONCLUSIVE, "finished_at": Now()}
    Run.objects.filter(OPEN).update(**ended)
    return {key: str(value) for key, value in values.items()}


def _measure(contract, subscriber):
    """Gives it objectives, and a check that really timed the service."""
    draft = drafted(contract.service, subscriber)
    drafting.add_objective(draft, subscriber, "response_time", "5 s")
    drafting.add_objective(draft, subscriber, "availability", "99.5%", window="30 d")
    draft.refresh_from_db()
    Contract.objects.filter(id=contract.id).update(levels=draft.levels)
    windows = list(contract.service.maintenance.all())
    contract.service.maintenance.all().delete()
    checked()
    contract.service.maintenance.bulk_create(windows)
