"""Mirroring our agenda to Google Calendar and iCalendar feeds, and bringing in Google's busy time."""
