"""Unfold ships no translations. Naming here the texts that our pages show puts them in our catalogue."""

from django.utils.translation import gettext_noop

SHOWN = [
    gettext_noop("Apply Filters"),
    gettext_noop("Dark"),
    gettext_noop("False"),
    gettext_noop("Filters"),
    gettext_noop("Run"),
    gettext_noop("Select action"),
    gettext_noop("Select action to run"),
    gettext_noop("Select record"),
    gettext_noop("Select all rows"),
    gettext_noop("Forgotten your password or username?"),
    gettext_noop("Light"),
    gettext_noop("Sat"),  # Django's own has no accent
    gettext_noop("Select record"),
    gettext_noop("Select value"),
    gettext_noop("System"),
    gettext_noop("Toggle password visibility"),
    gettext_noop("True"),
    gettext_noop("Type to search"),
    gettext_noop("Welcome back to"),
    gettext_noop("You don’t have permission to view or edit anything."),
    gettext_noop("You have been successfully logged out from the administration"),
]
