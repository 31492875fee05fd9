"""Patients and visits from a spreadsheet: its cells, what they mean, and saving them."""
