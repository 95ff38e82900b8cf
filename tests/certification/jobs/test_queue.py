"""Whose turn it is, and what becomes of a job whose worker goes silent."""

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from certification.jobs import queue
from certification.jobs.models import Job
from portal.accounts.models import Role
from tests.actors.members import colleague
from tests.actors.providers import provider


def queued(user):
    return queue.enqueue(Job(organisation=user.organisation, user=user))


def test_organisations_take_turns_and_so_do_their_users(db):
    ada, rival = provider("Acme"), provider("Rival")
    first, second, third = (queued(ada) for _ in range(3))
    colleagues, rivals = queued(colleague(ada, Role.MEMBER)), queued(rival)
    served = []
    while job_id := queue.fairest():
        served.append(Job.objects.get(id=job_id))
        queue.end(served[-1], queue.claim(job_id))
    assert served == [first, rivals, colleagues, second, third]


def test_an_organisation_has_one_seat_and_the_portal_two(db):
    ada = provider("Acme")
    jobs = [queued(each) for each in (ada, ada, provider("Rival"), provider("Third"))]
    assert [queue.claim(each.id) is not None for each in jobs] == [True, False, True, False]


def test_a_lapsed_job_is_queued_again_and_its_old_task_can_write_no_more(db):
    job = queued(provider("Acme"))
    held = queue.claim(job.id)
    queue.recover()
    assert held.update(due_at=timezone.now()) == 1
    queue.recover()
    assert queue.fairest() == job.id
    assert not queue.end(job, held, failure="Too late.")


def test_the_queue_of_an_organisation_is_bounded(db):
    ada = provider("Acme")
    jobs = [queued(ada) for _ in range(queue.MOST_OPEN)]
    with pytest.raises(ValidationError, match="20 jobs waiting"):
        queued(ada)
    queue.cancel(jobs[0])
    assert queued(ada).is_open
