"""The tables of the catalogue, patients, appointments and notices."""

from scheduling.models.alert import AlertRecipient, BookingAlert
from scheduling.models.appointment import Appointment, Reservation, Series, Source, Trip
from scheduling.models.broadcast import Broadcast, Recipient
from scheduling.models.calendars import (
    BusyTime,
    CalendarFeed,
    GoogleAccount,
    LinkedCalendar,
    MirroredEvent,
    ProfessionalCalendars,
)
from scheduling.models.catalog import Professional, Service, TimeOff, WorkingHours
from scheduling.models.connector import Connector, RemotePatient, RemoteRecord, RemoteStatus, RemoteWrite
from scheduling.models.follow_up import FollowUp
from scheduling.models.imports import (
    DateOrder,
    Import,
    ImportChange,
    ImportChoice,
    ImportedPatient,
    ImportedVisit,
    ImportProblem,
)
from scheduling.models.patient import EarlierPhone, Patient, RemovedPatient
from scheduling.models.patient_field import PatientField
from scheduling.models.payers import Coverage, HealthPlan, Rate
from scheduling.models.places import Location, Resource
from scheduling.models.policy import Holiday, Policy
from scheduling.models.rating import Rating
from scheduling.models.reminder import MessageText, Notice, Reminder
from scheduling.models.waitlist import FreedTime, WaitlistEntry, WaitlistOffer
from scheduling.models.web import BookingPage, WebBooking

__all__ = [
    "AlertRecipient",
    "Appointment",
    "BookingAlert",
    "BookingPage",
    "Broadcast",
    "BusyTime",
    "CalendarFeed",
    "Connector",
    "Coverage",
    "DateOrder",
    "EarlierPhone",
    "FollowUp",
    "FreedTime",
    "GoogleAccount",
    "HealthPlan",
    "Holiday",
    "Import",
    "ImportChange",
    "ImportChoice",
    "ImportProblem",
    "ImportedPatient",
    "ImportedVisit",
    "LinkedCalendar",
    "Location",
    "MessageText",
    "MirroredEvent",
    "Notice",
    "Patient",
    "PatientField",
    "Policy",
    "Professional",
    "ProfessionalCalendars",
    "Rate",
    "Rating",
    "Recipient",
    "Reminder",
    "RemotePatient",
    "RemoteRecord",
    "RemoteStatus",
    "RemoteWrite",
    "RemovedPatient",
    "Reservation",
    "Resource",
    "Series",
    "Service",
    "Source",
    "TimeOff",
    "Trip",
    "WaitlistEntry",
    "WaitlistOffer",
    "WebBooking",
    "WorkingHours",
]
