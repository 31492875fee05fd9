"""The admin site: its shell, Today, the set-up checklist, reports and static files."""
