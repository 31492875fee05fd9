"""Booking on the web: the clinic's page, the proof of a phone, and the link to one visit."""
