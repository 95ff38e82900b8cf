"""What runs show of each requirement."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal
from uuid import UUID

from certification.runs.models import CoverageItem, Finding, Run
from portal.sandbox.plain import Plain
from registry.specifications.models import Specification

Outcome = Literal["met", "failed", "untested"]


def outcomes(runs: Iterable[Run]) -> defaultdict[UUID, dict[str, Outcome]]:
    """By run, then by requirement id, in three queries. One that is absent was not tested.

    Advice that is not followed fails only a requirement that is itself no more than advice.
    """
    ids = [run.id for run in runs]
    found: defaultdict[UUID, dict[str, Outcome]] = defaultdict(dict)
    covered = CoverageItem.objects.filter(run__in=ids, kind="requirement")
    for run_id, name, status in covered.values_list("run", "name", "status"):
        found[run_id][name] = "met" if status == "covered" else "untested"
    stated = Specification.objects.filter(
        id__in=Run.objects.filter(id__in=ids).values("specification")
    )
    musts = {
        (specification, each["id"])
        for specification, requirements in stated.values_list("id", "summary__requirements")
        for each in requirements
        if each["level"] == "must"
    }
    broken = Finding.objects.filter(run__in=ids).exclude(requirement="")
    for run_id, specification, name, level in broken.values_list(
        "run", "run__specification", "requirement", "level"
    ):
        if level == "must" or (specification, name) not in musts:
            found[run_id][name] = "failed"
    return found


def by_requirement(run: Run, others: Iterable[Run] = ()) -> list[Plain]:
    """Each requirement of the run's profile, with its `outcome`.

    The `others`, runs of added tests, may meet a requirement that the specification has no test
    for. They change no other outcome.
    """
    found = outcomes([run, *others])
    own = found.pop(run.id, {})
    rows = []
    for each in run.specification.requirements(run.profile):
        added = {results[each["id"]] for results in found.values() if each["id"] in results}
        is_added = each["id"] not in own and added == {"met"}
        outcome = "met" if is_added else own.get(each["id"], "untested")
        facts = {key: each[key] for key in ("id", "level", "text")}
        rows.append(facts | {"outcome": outcome, "by_addition": is_added})
    return rows
