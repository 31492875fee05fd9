"""Where the clinic's agenda lives: in our own calendar, or in another system."""

from scheduling.backends.base import Agenda
from scheduling.backends.local import LocalAgenda
from scheduling.backends.remote import RemoteAgenda
from scheduling.models import Appointment, Connector


def agenda_for(appointment: Appointment | None = None) -> Agenda:
    """The agenda of new visits, or the one that `visit` was booked in."""
    connector = Connector.objects.filter(enabled=True).first() if appointment is None or appointment.remote_id else None
    return RemoteAgenda(connector) if connector else LocalAgenda()
