"""Google Calendar and iCalendar feeds. Our database owns the agenda: these mirror it, and bring in busy time."""
