"""Plumbing that knows nothing of clinics."""
