"""Clinics and their people: accounts, roles, keys, needs attention, events and background work."""
