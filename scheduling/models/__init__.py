from scheduling.models.appointment import Appointment, Reservation, Source
from scheduling.models.catalog import Professional, Service, TimeOff, WorkingHours
from scheduling.models.patient import Patient
from scheduling.models.reminder import Reminder

__all__ = [
    "Appointment",
    "Patient",
    "Professional",
    "Reminder",
    "Reservation",
    "Service",
    "Source",
    "TimeOff",
    "WorkingHours",
]
