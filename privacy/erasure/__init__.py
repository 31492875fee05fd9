"""Removing a person from the clinic's data, copies included."""
