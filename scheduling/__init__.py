"""The agenda: what can be booked, by whom and when, and the notices that follow."""
