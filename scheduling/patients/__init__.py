"""Patients' records, and merging duplicates."""
