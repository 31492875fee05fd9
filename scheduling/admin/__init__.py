from scheduling.admin import appointments, catalog, patients

__all__ = ["appointments", "catalog", "patients"]
