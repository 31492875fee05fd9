"""The owner's pages for the audit trail, retention, and exporting or erasing a person."""

from privacy.admin import records, retention, trail

__all__ = ["records", "retention", "trail"]
