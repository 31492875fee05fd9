from scheduling.models.appointment import Appointment, Reservation, Source
from scheduling.models.calendars import (
    BusyTime,
    CalendarFeed,
    GoogleAccount,
    LinkedCalendar,
    MirroredEvent,
    ProfessionalCalendars,
)
from scheduling.models.catalog import Professional, Service, TimeOff, WorkingHours
from scheduling.models.patient import Patient
from scheduling.models.reminder import Reminder

__all__ = [
    "Appointment",
    "BusyTime",
    "CalendarFeed",
    "GoogleAccount",
    "LinkedCalendar",
    "MirroredEvent",
    "Patient",
    "Professional",
    "ProfessionalCalendars",
    "Reminder",
    "Reservation",
    "Service",
    "Source",
    "TimeOff",
    "WorkingHours",
]
