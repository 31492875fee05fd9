"""The admin's pages for the agenda, the catalogue, patients and imports."""

from scheduling.admin import (
    absences,
    appointments,
    approved_templates,
    calendars,
    catalog,
    imports,
    patients,
    settings,
    waitlist,
)

__all__ = [
    "absences",
    "appointments",
    "approved_templates",
    "calendars",
    "catalog",
    "imports",
    "patients",
    "settings",
    "waitlist",
]
