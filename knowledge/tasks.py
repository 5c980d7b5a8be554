from celery import shared_task

from base.jobs import leases
from knowledge.ingestion import run_job
from knowledge.jobs import JOB_KIND


@shared_task  # type: ignore[untyped-decorator]
def ingest_due_documents() -> None:
    """Work through the queued documents, corrections and expiries.

    A second run finds nothing to do. If the worker dies, the job's lease ends and the next nudge
    has it taken up again.
    """
    while job := leases.claim(JOB_KIND):
        run_job(job)
