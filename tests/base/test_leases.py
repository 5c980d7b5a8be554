from datetime import timedelta

import pytest
from django.utils import timezone

from base.jobs import leases
from base.jobs.models import Job
from tests.support.waiting import eventually

pytestmark = pytest.mark.django_db


def test_a_job_has_one_holder_and_goes_when_finished():
    leases.enqueue("read", "a")
    leases.enqueue("read", "a")
    job = leases.claim("read")
    assert (job.key, job.attempts) == ("a", 1)
    assert leases.claim("read") is None
    leases.finish(job)
    assert not Job.objects.exists()


def test_a_dead_holders_job_is_taken_over_and_no_longer_its_to_finish():
    leases.enqueue("read", "a")
    first = leases.claim("read")
    Job.objects.update(available_at=timezone.now())
    assert leases.claim("read").attempts == 2
    leases.finish(first)
    assert Job.objects.get().holder is not None


def test_work_asked_for_again_during_a_run_runs_again():
    leases.enqueue("read", "a")
    job = leases.claim("read")
    leases.enqueue("read", "a")
    assert leases.claim("read") is None
    leases.finish(job)
    assert leases.claim("read").key == "a"


def test_work_is_unattended_only_while_it_has_long_been_due_and_nobody_holds_any():
    before = timezone.now()
    leases.enqueue("read", "a")
    leases.enqueue("read", "b")
    assert not leases.unattended("read", since=before)
    assert leases.unattended("read", since=timezone.now())
    assert not leases.unattended("write", since=timezone.now())
    leases.claim("read")
    assert not leases.unattended("read", since=timezone.now())
    Job.objects.update(available_at=before)
    assert leases.unattended("read", since=before)


def test_a_retry_waits():
    leases.enqueue("read", "a")
    leases.release(leases.claim("read"), retry_in_s=60)
    assert leases.claim("read") is None


@pytest.mark.django_db(transaction=True)
async def test_a_running_job_keeps_its_lease(monkeypatch):
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    monkeypatch.setattr(leases, "LEASE", timedelta(seconds=0.1))
    leases.enqueue("read", "a")
    job = leases.claim("read")
    with leases.renewing(job):
        assert await eventually(lambda: Job.objects.get().available_at > job.available_at)
