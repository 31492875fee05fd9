from contextlib import suppress

from celery import shared_task

from scheduling.backends import enabled_connector
from scheduling.backends.systems import vendor_of
from scheduling.errors import AgendaUnavailable
from scheduling.models import Connector
from scheduling.syncing import confirmations, polling
from tenants.work.clinic_tasks import bulk_task
from tenants.work.sweeps import sweep


@bulk_task(threads=8)
def read_agenda() -> None:
    polling.read_agenda()


@bulk_task(threads=4)
def write_confirmations() -> None:
    if vendor := vendor_of(enabled_connector()):
        with suppress(AgendaUnavailable):  # the next reading tries again, and reports an outage
            confirmations.write_confirmations(vendor)


@shared_task
def sweep_agendas() -> None:
    sweep(Connector, read_agenda.name)
