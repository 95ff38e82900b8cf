"""Opens a service's proxies for each run that tests it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any

from django.db.models.signals import post_save, pre_save
from django.dispatch import receiver

from certification.engine.proxy.watch import Declared
from certification.proxies import switchboard
from certification.proxies.dependencies import IN_USE, Link, keep, links_of
from certification.proxies.job import Briefing, with_proxies
from certification.proxies.models import Dependency
from certification.proxies.sitting import Sitting
from certification.runs import purposes
from certification.runs.job import perform
from certification.runs.models import AUDITIONS, Purpose, Run, State, Verdict
from certification.runs.recording import abandon, finished
from registry.services.models import AuditionCredential
from registry.services.proxies import opening_of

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
    return _diverts(run) and AuditionCredential.objects.filter(service=service).exists()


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
        opened = switchboard.opened(run.service_id, _diverts(run), sitting.assist)
        board = exits.enter_context(opened)
        briefing = Briefing(board.socket, list(map(_declared, expected)), known, judges)

        def hear(kind: str, content: Any) -> None:
            if kind == "proxies":
                board.check()
                sitting.remember(content)
            else:
                plan.hear(kind, content)

        yield replace(
            plan,
            job=with_proxies,
            arguments=(briefing, plan.job, *plan.arguments),
            hear=hear,
            can_pause=plan.can_pause or plan.job is perform,
        )


def _diverts(run: Run) -> bool:
    """A test with side effects must not make the service book anything at a live dependency."""
    return is_audition(run) or run.side_effects


def _declared(link: Link) -> Declared:
    if link.target is None:
        return Declared(link.name, obstacle=UNREGISTERED)
    return Declared(link.name, frozenset({str(link.target.id)}))


@receiver(pre_save, sender=Run)
def keep_alone(instance: Run, **_: object) -> None:
    """Two runs at one endpoint would each take the other's calls for its own."""
    if instance._state.adding and instance.only_reads and needs_proxies(instance):
        instance.only_reads = False


@receiver(post_save, sender=AuditionCredential)
@receiver(post_save, sender=Dependency)
def stop_run_without_proxies(
    instance: AuditionCredential | Dependency, created: bool, **_: object
) -> None:
    """The service may now call a proxy, whose 503 such a run would hold against it."""
    is_a_runs_own = isinstance(instance, Dependency) and not instance.is_named
    if not created or is_a_runs_own or opening_of(instance.service_id):
        return
    for run in instance.service.runs.filter(state=State.RUNNING, purpose__in=AUDITIONS):
        if not run.specification.summary["depends"]:
            abandon(run, Verdict.INCONCLUSIVE, "Stopped, because it began without proxies.")


@receiver(finished)
def forget_unused(run: Run, **_: object) -> None:
    if run.verdict == Verdict.PASSED:
        run.service.dependencies.exclude(run=run).update(run=None)
