"""A process's cases, which outlive its versions."""

from collections import defaultdict
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import Max, OuterRef, QuerySet, Subquery
from django.utils import timezone

from certification.processes.asking import answer_of
from certification.processes.models import Case, Process, ProcessVersion, Result
from certification.processes.work import editing
from portal.accounts.models import User
from portal.live import announce
from portal.sandbox.plain import Plain
from registry.descriptions.wording import clipped, series

MOST_CASES = 2_000
LONGEST_NAME = 300
LONGEST_TEXT = 500_000
LARGEST_FILE = 20 << 20
EXPORTED_RESULTS = 20


def locked(process: Process) -> Process:
    if not (found := Process.objects.select_for_update().filter(id=process.id).first()):
        raise ValidationError(f"{process} has been deleted.")
    return found


def with_status(cases: QuerySet[Case], version: ProcessVersion) -> QuerySet[Case]:
    """Gives each case the `status` of its last result on this version."""
    results = Result.objects.filter(case=OuterRef("id"), job__version=version).order_by("-id")
    return cases.annotate(status=Subquery(results.values("status")[:1]))


def history_of(case: Case) -> QuerySet[Result]:
    results = case.results.select_related("job__version").order_by("-id")
    return results.defer("job__result", "job__version__summary", "job__version__drawing")


@transaction.atomic
def add(version: ProcessVersion, rows: list[Plain]) -> list[Case]:
    process = locked(version.process)
    if process.cases.count() + len(rows) > MOST_CASES:
        raise ValidationError(f"A process may have {MOST_CASES:,} cases. Delete some first.")
    _check_names(process.cases.all(), rows)
    last = process.cases.aggregate(last=Max("number", default=0))["last"]
    announce(process.id)
    return Case.objects.bulk_create(
        Case(process=process, made_for=version, number=number, **row)
        for number, row in enumerate(rows, last + 1)
    )


def write(process: Process, text: str) -> tuple[Case, list[str]]:
    """Also says where the case does not fit the latest version."""
    row, misfits = answer_of(editing.written, process.latest.contents(), text)
    return add(process.latest, [row])[0], misfits


def edit(case: Case, user: User, text: str) -> tuple[Case, list[str]]:
    row, misfits = answer_of(editing.written, case.process.latest.contents(), text)
    return _change(case, user, row), misfits


def accept(case: Case, user: User, version: ProcessVersion) -> Case:
    """From now on the case expects what this version does, with its partners isolated."""
    if case.type == 1:
        raise ValidationError("This case tests a partner, not the process. Edit it instead.")
    return _change(case, user, answer_of(editing.accepted, version.contents(), case.text))


def delete(process: Process, cases: QuerySet[Case]) -> None:
    cases.filter(process=process).delete()
    announce(process.id)


def import_cases(process: Process, file: "UploadedFile[Any]") -> list[Case]:
    if (file.size or 0) > LARGEST_FILE:
        raise ValidationError(f"A file of cases may hold at most {LARGEST_FILE >> 20} MB.")
    return add(process.latest, answer_of(editing.imported, file.name, file.read()))


def export(process: Process) -> str:
    """As `audition process test --cases` reads them."""
    histories = defaultdict(list)
    results = Result.objects.filter(case__process=process).order_by("id")
    for key, at, number, status in results.values_list(
        "case", "job__created_at", "job__version__number", "status"
    ):
        entry = {"when": f"{at:%Y-%m-%dT%H:%M:%SZ}", "version": str(number), "status": status}
        histories[key].append(entry)
    texts = process.cases.values_list("id", "text")
    cases = [(text, histories[key][-EXPORTED_RESULTS:]) for key, text in texts]
    return str(answer_of(editing.exported, process.latest.summary["name"], cases))


@transaction.atomic
def _change(case: Case, user: User, row: Plain) -> Case:
    cases = locked(case.process).cases
    _check_names(cases.exclude(id=case.id), [row])
    if not cases.filter(id=case.id).update(edited_at=timezone.now(), edited_by=user, **row):
        raise ValidationError("This case has been deleted.")
    announce(case.process_id)
    return cases.get(id=case.id)


def _check_names(others: QuerySet[Case], rows: list[Plain]) -> None:
    names = {row["name"] for row in rows}
    if any(len(each) > LONGEST_NAME for each in names):
        raise ValidationError(f"A case's name may have at most {LONGEST_NAME} characters.")
    if taken := sorted(names.intersection(others.values_list("name", flat=True))):
        listed = clipped(series(f"'{each}'" for each in taken), 300)
        raise ValidationError(f"The repository has {listed} already. Rename or delete one of each.")
