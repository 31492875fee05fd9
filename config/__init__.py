"""Wiring: settings, URLs, the Celery app, WSGI and the command's entry point."""
