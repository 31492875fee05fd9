from scheduling.admin import appointments, calendars, catalog, patients

__all__ = ["appointments", "calendars", "catalog", "patients"]
