from celery import shared_task

from tenants.api.idempotency import forget_old_requests


@shared_task
def tidy_up() -> None:
    forget_old_requests()
