"""Signed events for a clinic's other systems."""
