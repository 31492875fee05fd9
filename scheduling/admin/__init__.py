from scheduling.admin import (
    absences,
    appointments,
    approved_templates,
    calendars,
    catalog,
    patients,
    settings,
    waitlist,
)

__all__ = ["absences", "appointments", "approved_templates", "calendars", "catalog", "patients", "settings", "waitlist"]
