"""The audit trail, and exporting, erasing and expiring personal data."""
