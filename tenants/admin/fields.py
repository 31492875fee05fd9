"""Form fields that several pages use."""

import re
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from itertools import zip_longest
from typing import Any

from django import forms
from django.db import models
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.dates import WEEKDAYS, WEEKDAYS_ABBR
from django.utils.formats import get_format, number_format
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise
from unfold.widgets import (
    INPUT_CLASSES,
    UnfoldAdminTextareaWidget,
    UnfoldBooleanSwitchWidget,
)

from common.errors import Refusal
from tenants.clinics.hours import exact_instant
from tenants.models import WeeklyPeriod
from tenants.scope import current_clinic

INPUT_CLASS = " ".join(INPUT_CLASSES)
# One period as typed: its weekday, start and end, and any extra fields, by name.
TypedPeriod = dict[str, Any]


class MomentField(forms.DateTimeField):
    def to_python(self, value: Any) -> datetime | None:
        try:
            with timezone.override(UTC):  # in UTC, no clock change skips or repeats a time
                typed = super().to_python(value)
            if typed and not 2000 <= typed.year <= 2200:  # a slip in the year could overflow on the way to UTC
                raise forms.ValidationError(self.error_messages["invalid"])
            if isinstance(value, datetime):
                return value
            return typed and exact_instant(typed.replace(tzinfo=None), current_clinic().zone)
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal


class DecimalInput(forms.TextInput):
    """A text box, because a browser's number box reads "150,50" by the browser's language and not the page's."""

    def __init__(self) -> None:
        super().__init__({"class": INPUT_CLASS, "inputmode": "decimal", "autocomplete": "off"})

    def format_value(self, value: Any) -> str | None:
        return number_format(value) if isinstance(value, Decimal) else super().format_value(value)


class TypedDecimalField(forms.DecimalField):
    """Thousands are read as the page's language writes them. Any other comma or point begins the decimals."""

    widget = DecimalInput

    def to_python(self, value: Any) -> Any:
        if isinstance(value, str):
            value, mark = value.strip(), get_format("THOUSAND_SEPARATOR")
            if re.fullmatch(rf"[1-9]\d{{0,2}}([{mark}]\d{{3}})+([^\d{mark}]\d*)?", value):
                value = value.replace(mark, "")
            value = value.replace(",", ".")
        return super().to_python(value)


class LengthOfTimeField(TypedDecimalField):
    """A duration, typed as a number of `unit`."""

    def __init__(self, unit: timedelta, limits: tuple[timedelta, timedelta], **options: Any) -> None:
        super().__init__(min_value=limits[0] // unit, max_value=limits[1] // unit, **options)
        self.unit = unit

    def prepare_value(self, value: Any) -> Any:
        return Decimal(f"{value / self.unit:g}") if isinstance(value, timedelta) else value

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(self.prepare_value(initial), data)

    def clean(self, value: Any) -> timedelta:
        return float(super().clean(value)) * self.unit


def _picker(kind: str) -> dict[str, str]:
    return {"type": kind, "class": f"{INPUT_CLASS} b-picker"}


# The browser's own pickers suit a phone. balcao/dates.js gives each a text box in the page's language.
FIELD_OVERRIDES: dict[type[models.Field], dict[str, Any]] = {
    models.DateTimeField: {
        "form_class": MomentField,
        "widget": forms.DateTimeInput(_picker("datetime-local"), "%Y-%m-%dT%H:%M"),
    },
    models.DateField: {"widget": forms.DateInput(_picker("date"), "%Y-%m-%d")},
    models.TimeField: {"widget": forms.TimeInput(_picker("time"), "%H:%M")},
    models.DecimalField: {"form_class": TypedDecimalField, "widget": DecimalInput},
    models.TextField: {"widget": UnfoldAdminTextareaWidget({"rows": 4})},
}


def secret_input() -> forms.PasswordInput:
    """Never shows a value, and keeps the browser from filling in the user's own password."""
    return forms.PasswordInput({"class": INPUT_CLASS, "autocomplete": "new-password"})


class WeekWidget(forms.Widget):
    extras: Mapping[str, forms.Field] = {}

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[TypedPeriod]:
        parts = ["start", "end", *self.extras]
        return [
            {"weekday": day, **dict(zip(parts, values, strict=True))}
            for day in WEEKDAYS
            for values in zip_longest(*(data.getlist(f"{name}-{day}-{part}") for part in parts), fillvalue="")
            if any(values[:2])
        ]

    def in_words(self, periods: list[TypedPeriod]) -> str:
        return ", ".join(f"{WEEKDAYS_ABBR[each['weekday']]} {each['start']}–{each['end']}" for each in periods)

    def render(self, name: str, value: Any, attrs: Mapping[str, Any] | None = None, renderer: Any = None) -> SafeString:
        def shown(day: int, period: TypedPeriod) -> dict[str, Any]:
            controls = [
                field.widget.render(f"{name}-{day}-{part}", period.get(part), {"aria-label": str(field.label)})
                for part, field in self.extras.items()
            ]
            return {**period, "prefix": f"{name}-{day}", "controls": controls}

        days = [
            {
                "label": label,
                "blank": shown(day, {}),
                "periods": [shown(day, row) for row in value or () if row["weekday"] == day],
            }
            for day, label in WEEKDAYS.items()
        ]
        return render_to_string("admin/parts/week.html", {"days": days, **(attrs or {})})


class WeekField(forms.Field):
    """A week of periods, any number to a day. Cleans to unsaved rows of `model`."""

    widget = WeekWidget

    def __init__(
        self, model: type[WeeklyPeriod], extras: Mapping[str, forms.Field] | None = None, **options: Any
    ) -> None:
        super().__init__(required=False, **options)
        self.model = model
        self.extras = self.widget.extras = extras or {}

    @staticmethod
    def typed(periods: Iterable[WeeklyPeriod], extras: Iterable[str] = ()) -> list[TypedPeriod]:
        return [
            {"weekday": period.weekday, "start": f"{period.start:%H:%M}", "end": f"{period.end:%H:%M}"}
            | {name: str(period.serializable_value(name) or "") for name in extras}
            for period in periods
        ]

    def has_changed(self, initial: Any, data: Any) -> bool:
        return (initial or []) != data

    def to_python(self, value: Any) -> list[WeeklyPeriod]:
        clock = forms.TimeField(error_messages={"required": _("Give each period a start and an end.")})
        fields = {"start": clock, "end": clock, **self.extras}
        return [
            self.model(weekday=period["weekday"], **{name: field.clean(period[name]) for name, field in fields.items()})
            for period in value
        ]


def switch_field(label: StrOrPromise, help_text: StrOrPromise = "", *, initial: bool = False) -> forms.BooleanField:
    return forms.BooleanField(
        label=label, required=False, initial=initial, widget=UnfoldBooleanSwitchWidget, help_text=help_text
    )
