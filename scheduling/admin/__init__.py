"""The admin's pages for the agenda, the catalogue, patients and imports."""

from scheduling.admin import (
    absences,
    approved_templates,
    booking_page,
    calendars,
    catalog,
    imports,
    outside_agenda,
    patient_set_up,
    patients,
    settings,
    waitlist,
)
from scheduling.admin.booking import appointments
from scheduling.admin.reaching_out import broadcasts, ratings

__all__ = [
    "absences",
    "appointments",
    "approved_templates",
    "booking_page",
    "broadcasts",
    "calendars",
    "catalog",
    "imports",
    "outside_agenda",
    "patient_set_up",
    "patients",
    "ratings",
    "settings",
    "waitlist",
]
