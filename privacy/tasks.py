from celery import shared_task

from common.wakeups import wake
from privacy import retention
from privacy.models import Retention
from tenants.scope import all_clinics
from tenants.work.clinic_tasks import bulk_task


@bulk_task(threads=1)  # every clinic's is woken at once, and each keeps a connection
def delete_expired() -> None:
    retention.delete_expired()


@shared_task
def sweep_retention() -> None:
    with all_clinics():
        clinic_ids = list(Retention.objects.values_list("clinic", flat=True))
    for clinic_id in clinic_ids:
        wake(delete_expired.name, clinic_id)
