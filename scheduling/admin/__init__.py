from scheduling.admin import absences, appointments, calendars, catalog, patients, settings, waitlist

__all__ = ["absences", "appointments", "calendars", "catalog", "patients", "settings", "waitlist"]
