"""The inbox's choice of when a snoozed chat comes back."""

from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tenants.clinics.hours import DAY, last_night
from tenants.scope import current_clinic

SPANS = {"hour": timedelta(hours=1), "hours": timedelta(hours=3), "week": timedelta(weeks=1)}
PRESETS = {
    "hour": _("For an hour"),
    "hours": _("For 3 hours"),
    "opening": _("Until the next working day"),
    "week": _("For a week"),
}


class SnoozeForm(forms.Form):
    preset = forms.ChoiceField(choices=PRESETS, required=False)
    until = forms.DateTimeField(required=False)

    def clean(self) -> dict[str, Any]:
        preset, until = self.cleaned_data.get("preset"), self.cleaned_data.get("until")
        if not (preset or until or self.errors):
            raise forms.ValidationError(_("Choose a time in the future, within a year."))
        return {"until": _end_of(preset) if preset else until}


def _end_of(preset: str) -> datetime:
    if preset in SPANS:
        return timezone.now() + SPANS[preset]
    return last_night(current_clinic(), timezone.localdate() + DAY)[1]
