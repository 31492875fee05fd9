from celery import shared_task
from django.conf import settings
from django.utils.module_loading import import_string

from tenants.accounts import attempts, invitations, resets
from tenants.api.idempotency import forget_old_requests
from tenants.events import webhooks
from tenants.install import note_heartbeat
from tenants.models import Delivery
from tenants.work.clinic_tasks import clinic_task
from tenants.work.statistics import refresh_statistics
from tenants.work.sweeps import sweep


@clinic_task
def deliver_next(webhook_id: int) -> None:
    webhooks.deliver_next(webhook_id)


@shared_task
def mail_reset_link(user_id: int, language: str) -> None:
    resets.mail_link(user_id, language)


@shared_task
def sweep_deliveries() -> None:
    sweep(Delivery, deliver_next.name, "webhook_id")


@shared_task
def tidy_up() -> None:
    forget_old_requests()
    attempts.forget_old_attempts()
    invitations.forget_old_invitations()
    webhooks.forget_old_deliveries()
    refresh_statistics()


@shared_task
def heartbeat() -> None:
    import_string(settings.DOWNTIME_CHECK)()  # first, since a new heartbeat hides the gap
    note_heartbeat()
