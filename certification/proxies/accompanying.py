"""Opens a service's proxies for each run that tests it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any

from django.db.models.signals import pre_save
from django.dispatch import receiver

from certification.engine.proxy.watch import Declared
from certification.proxies import switchboard
from certification.proxies.dependencies import IN_USE, Link, keep, links_of
from certification.proxies.job import Briefing, with_proxies
from certification.proxies.sitting import Sitting
from certification.runs import purposes
from certification.runs.job import perform
from certification.runs.models import AUDITIONS, Purpose, Run, Verdict
from certification.runs.recording import finished
from registry.services.models import AuditionCredential

UNREGISTERED = "no listed service or published specification goes by that name"


def is_audition(run: Run) -> bool:
    """Other runs, such as a contract's, use the proxies but hold nothing against the caller."""
    return run.purpose in (*AUDITIONS, Purpose.REPLAY)


def needs_proxies(run: Run) -> bool:
    service = run.service
    if run.endpoint != service.endpoint:
        return False
    if run.specification.summary["depends"] or service.dependencies.filter(IN_USE).exists():
        return True
    return is_audition(run) and AuditionCredential.objects.filter(service=service).exists()


@purposes.companion
@contextmanager
def accompany(run: Run, plan: purposes.Plan) -> Iterator[purposes.Plan]:
    if not needs_proxies(run):
        yield plan
        return
    links, judges = links_of(run.service, run.specification), is_audition(run)
    expected = [each for each in links if each.origin != "called"] if judges else []
    for target in filter(None, (each.target for each in expected)):
        keep(run.service, target, run=run)
    with ExitStack() as exits:
        sitting = Sitting(run, links, exits)
        known = {e.target.id: sitting.terms_for(e.target) for e in expected if e.target}
        socket = exits.enter_context(switchboard.opened(run.service_id, judges, sitting.assist))
        briefing = Briefing(socket, list(map(_declared, expected)), known, judges)

        def hear(kind: str, content: Any) -> None:
            sitting.remember(content) if kind == "proxies" else plan.hear(kind, content)

        yield replace(
            plan,
            job=with_proxies,
            arguments=(briefing, plan.job, *plan.arguments),
            hear=hear,
            can_pause=plan.can_pause or plan.job is perform,
        )


def _declared(link: Link) -> Declared:
    if link.target is None:
        return Declared(link.name, obstacle=UNREGISTERED)
    return Declared(link.name, frozenset({str(link.target.id)}))


@receiver(pre_save, sender=Run)
def keep_alone(instance: Run, **_: object) -> None:
    """Two runs at one endpoint would each take the other's calls for its own."""
    if instance._state.adding and instance.only_reads and needs_proxies(instance):
        instance.only_reads = False


@receiver(finished)
def forget_unused(run: Run, **_: object) -> None:
    if run.verdict == Verdict.PASSED:
        run.service.dependencies.exclude(run=run).update(run=None)
