"""Where the clinic's agenda lives: in our own calendar, or in another system."""

from django.db.models import QuerySet

from scheduling.backends.base import Agenda
from scheduling.backends.local import LocalAgenda
from scheduling.backends.remote import RemoteAgenda
from scheduling.models import Appointment, Connector
from tenants.models.compiled import compiled


@compiled
def _enabled_connectors() -> QuerySet[Connector]:
    return Connector.objects.filter(enabled=True)


def enabled_connector() -> Connector | None:
    return _enabled_connectors().first()


def agenda_for(appointment: Appointment | None = None) -> Agenda:
    """The agenda of new visits, or the one that `visit` was booked in."""
    connector = enabled_connector() if appointment is None or appointment.remote_id else None
    return RemoteAgenda(connector) if connector else LocalAgenda()
