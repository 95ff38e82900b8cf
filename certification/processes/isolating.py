"""Replaces invokes and receives by fixed values, and gives the transformed process."""

from django.core.exceptions import ValidationError

from certification.processes.asking import answer_of
from certification.processes.models import Case, Isolation, ProcessVersion
from certification.processes.work import editing
from portal.sandbox.plain import Plain

ISOLABLE = ("invoke", "receive")
LONGEST_VALUES = 100_000


def offer(version: ProcessVersion, activity: str) -> Plain:
    """Generated `values` as YAML, and the declared `faults`."""
    _require_isolable(version, activity)
    return dict(answer_of(editing.offered, version.contents(), activity))


def isolate(version: ProcessVersion, activity: str, values: str = "", fault: str = "") -> Isolation:
    """What `values` leave out is generated."""
    if fault and fault not in offer(version, activity)["faults"]:
        raise ValidationError(f"{activity} declares no fault '{fault}'.")
    answer_of(editing.isolated, version.contents(), {activity: (values, fault)})
    given = {"values": values, "fault": fault}
    return version.isolations.update_or_create(activity=activity, defaults=given)[0]


def restore(version: ProcessVersion, activity: str) -> None:
    _require_isolable(version, activity)
    version.isolations.filter(activity=activity).delete()


def transformed(version: ProcessVersion, case: Case | None = None) -> str:
    """With a `case`, each invoke that it reaches gives that case's first answer."""
    if case:
        return str(answer_of(editing.isolated_as_in, version.contents(), case.text))
    given = {each.activity: (each.values, each.fault) for each in version.isolations.all()}
    if not given:
        raise ValidationError("Nothing is isolated yet. Choose an invoke or a receive first.")
    return str(answer_of(editing.isolated, version.contents(), given))


def file_name(version: ProcessVersion) -> str:
    return f"{version.summary['file'].rpartition('/')[2].removesuffix('.bpel')}.isolated.bpel"


def _require_isolable(version: ProcessVersion, activity: str) -> None:
    activities = version.summary["activities"]
    if not any(each["id"] == activity and each["kind"] in ISOLABLE for each in activities):
        raise ValidationError(f"There is no invoke or receive '{activity}'.")
