from celery import shared_task

from annotation.services import jobs


@shared_task  # type: ignore[untyped-decorator]
def run_job(job_id: int) -> None:
    jobs.run(job_id)
