"""Form fields that several pages use."""

from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from itertools import zip_longest
from typing import Any

from django import forms
from django.db import models
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _
from unfold.widgets import INPUT_CLASSES, UnfoldAdminDecimalFieldWidget, UnfoldAdminTextareaWidget

from tenants.models import Weekday, WeeklyPeriod

INPUT_CLASS = " ".join(INPUT_CLASSES)
# One weekday, start and end, as typed.
TypedPeriod = tuple[int, str, str]


class MomentField(forms.DateTimeField):
    def validate(self, value: datetime | None) -> None:
        super().validate(value)
        if value and not 2000 <= value.year <= 2200:  # a slip in the year could overflow on the way to UTC
            raise forms.ValidationError(self.error_messages["invalid"])


class LengthOfTimeField(forms.FloatField):
    """A duration, typed as a number of `unit`."""

    widget = UnfoldAdminDecimalFieldWidget

    def __init__(self, unit: timedelta, limits: tuple[timedelta, timedelta], **options: Any) -> None:
        super().__init__(min_value=limits[0] // unit, max_value=limits[1] // unit, **options)
        self.unit = unit

    def prepare_value(self, value: Any) -> Any:
        return f"{value / self.unit:g}" if isinstance(value, timedelta) else value

    def clean(self, value: Any) -> timedelta:
        return super().clean(value) * self.unit


def _picker(kind: str) -> dict[str, str]:
    return {"type": kind, "class": f"{INPUT_CLASS} b-picker"}


# The browser's own pickers suit a phone, and write dates as the user's device does.
NATIVE_PICKERS: dict[type[models.Field], dict[str, Any]] = {
    models.DateTimeField: {
        "form_class": MomentField,
        "widget": forms.DateTimeInput(_picker("datetime-local"), "%Y-%m-%dT%H:%M"),
    },
    models.DateField: {"widget": forms.DateInput(_picker("date"), "%Y-%m-%d")},
    models.TimeField: {"widget": forms.TimeInput(_picker("time"), "%H:%M")},
    models.TextField: {"widget": UnfoldAdminTextareaWidget({"rows": 4})},
}


def secret_input() -> forms.PasswordInput:
    """Never shows a value, and keeps the browser from filling in the user's own password."""
    return forms.PasswordInput({"class": INPUT_CLASS, "autocomplete": "new-password"})


class WeekWidget(forms.Widget):
    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[TypedPeriod]:
        return [
            (day, start, end)
            for day in Weekday.values
            for start, end in zip_longest(
                data.getlist(f"{name}-{day}-start"), data.getlist(f"{name}-{day}-end"), fillvalue=""
            )
            if start or end
        ]

    def render(self, name: str, value: Any, attrs: Mapping[str, Any] | None = None, renderer: Any = None) -> SafeString:
        days = [
            {"prefix": f"{name}-{day}", "label": label, "periods": [row[1:] for row in value or () if row[0] == day]}
            for day, label in Weekday.choices
        ]
        return render_to_string("admin/parts/week.html", {"days": days, **(attrs or {})})


class WeekField(forms.Field):
    """A week of periods, any number to a day. Cleans to unsaved rows of `model`."""

    widget = WeekWidget

    def __init__(self, model: type[WeeklyPeriod], **options: Any) -> None:
        super().__init__(required=False, **options)
        self.model = model

    @staticmethod
    def typed(periods: Iterable[WeeklyPeriod]) -> list[TypedPeriod]:
        return [(period.weekday, f"{period.start:%H:%M}", f"{period.end:%H:%M}") for period in periods]

    def has_changed(self, initial: Any, data: Any) -> bool:
        return (initial or []) != data

    def to_python(self, value: Any) -> list[WeeklyPeriod]:
        clock = forms.TimeField(error_messages={"required": _("Give each period a start and an end.")})
        return [self.model(weekday=day, start=clock.clean(start), end=clock.clean(end)) for day, start, end in value]
