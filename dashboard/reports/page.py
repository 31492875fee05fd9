from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.db import models
from django.http import Http404, HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from agents.llm import budget
from agents.models import Assistant
from common.spreadsheets import csv_response
from dashboard.reports.bookings import CHANNELS
from dashboard.reports.period import MOST_YEARS, Period
from dashboard.reports.report import MONEY, Figure, Report
from dashboard.reports.sheets import figures_sheet, outcome_names, visits_sheet
from dashboard.reports.visits import OUTCOMES, dimensions, names_in
from scheduling.wording import spoken_price
from tenants.admin.fields import FIELD_OVERRIDES
from tenants.admin.pages import AdminRequest, render_page
from tenants.clinics.hours import DAY
from tenants.middleware import CLINIC_FIELD
from tenants.scope import current_clinic

FIRST_DAY, LAST_DAY = date(1990, 1, 1), date(2099, 12, 31)
DATE_INPUT = FIELD_OVERRIDES[models.DateField]["widget"]


class DaysForm(forms.Form):
    first_day = forms.DateField(label=gettext_lazy("First day"), widget=DATE_INPUT)
    last_day = forms.DateField(label=gettext_lazy("Last day"), widget=DATE_INPUT)

    def clean(self) -> None:
        if self.errors:
            return
        first_day, last_day = self.cleaned_data["first_day"], self.cleaned_data["last_day"]
        if last_day < first_day:
            raise forms.ValidationError(_("The last day is before the first."))
        if first_day < FIRST_DAY or last_day > LAST_DAY:
            raise forms.ValidationError(_("Check the year."))
        if (last_day - first_day).days > 366 * MOST_YEARS:
            raise forms.ValidationError(_("A report covers up to %(years)s years.") % {"years": MOST_YEARS})


def may_read(request: AdminRequest) -> bool:
    return request.user.has_perm("agents.view_modelusage")


def _usual_periods() -> dict[str, tuple[str, Period]]:
    today = timezone.localdate()
    end_of_last_month = today.replace(day=1) - DAY
    return {
        "30-days": (_("Last 30 days"), Period(today - 29 * DAY, today)),
        "7-days": (_("Last 7 days"), Period(today - 6 * DAY, today)),
        "this-month": (_("This month"), Period(today.replace(day=1), today)),
        "last-month": (_("Last month"), Period(end_of_last_month.replace(day=1), end_of_last_month)),
    }


def page(request: AdminRequest) -> HttpResponse:
    usual, asked = _usual_periods(), request.GET
    dimension = next((name for name in dimensions() if name == asked.get("by")), "professional")
    chosen = next((key for key in usual if key == asked.get("show")), "30-days")
    period = usual[chosen][1]
    form = DaysForm(initial={"first_day": period.first_day, "last_day": period.last_day})
    context: dict[str, Any] = {"title": _("Reports"), "periods": {key: label for key, (label, _days) in usual.items()}}
    if "first_day" in asked or "last_day" in asked:
        form, chosen = DaysForm(asked), ""
        if not form.is_valid():
            return render_page(request, "admin/reports.html", **context, form=form, dimension=dimension)
        period = Period(**form.cleaned_data)
    report, name = Report(period, dimension), f"{period.first_day}-{period.last_day}.csv"
    if "csv" in asked:
        return csv_response(f"report-{name}", figures_sheet(report))
    if "visits" in asked:
        return csv_response(f"visits-{name}", visits_sheet(_visits_asked_for(request, report)))
    return render_page(
        request, "admin/reports.html", **context, form=form, dimension=dimension, chosen=chosen, **_shown(report)
    )


def _visits_asked_for(request: AdminRequest, report: Report) -> Sequence[int]:
    only = {}
    if "row" in request.GET:
        keys = {str(key): key for key in names_in(report.dimension)}
        if request.GET["row"] not in keys:
            raise Http404
        only = {report.dimension: keys[request.GET["row"]]}
    if (ids := report.ids_behind(request.GET["visits"], only)) is None:
        raise Http404
    return ids


def _shown(report: Report) -> dict[str, Any]:
    days = {"first_day": report.period.first_day, "last_day": report.period.last_day}
    limit, spent = budget.limit_of(Assistant.current()), budget.spent_this_month()
    return {
        "report": report,
        # Links name the days and the clinic, so that one pressed tomorrow, or after a switch, gives what was shown.
        "same_days": urlencode({**days, CLINIC_FIELD: current_clinic().pk}),
        "groups": {
            _("What it brought in"): [_in_money(figure) for figure in report.returns],
            _("The agenda"): report.agenda,
            _("The front desk"): report.desk,
        },
        "chart": _chart(report),
        "dimensions": dimensions(),
        "columns": outcome_names(),
        "rows": [_table_row(row) for row in report.breakdown],
        "most_visits": max((row["visits"] + row["cancelled"] for row in report.breakdown), default=0),
        "budget": {"spent": spent, "limit": limit, "percent": min(round(100 * spent / limit), 100) if limit else 100},
    }


def _in_money(figure: Figure) -> dict[str, Any]:
    shown = {"value": spoken_price(Decimal(figure.value or 0)), "unit": ""} if figure.unit == MONEY else {}
    return {**figure._asdict(), **shown}


def _table_row(row: dict[str, Any]) -> dict[str, Any]:
    counts = {name: row[name] for name in OUTCOMES}
    sizes = {**counts, "unmarked": row["visits"] - row["attended"] - row["no_shows"]}
    parts = [(name, sizes[name]) for name in ("attended", "no_shows", "unmarked", "cancelled")]
    return {**row, "value": spoken_price(row["value"]), "counts": counts, "parts": parts}


def _chart(report: Report) -> dict[str, Any]:
    bars = []
    for stretch in report.period.stretches:
        parts = [(channel.value, report.bookings.count(channel, stretch.days)) for channel in CHANNELS]
        bars.append((stretch, sum(count for _channel, count in parts), parts))
    return {"highest": max(total for _stretch, total, _parts in bars), "bars": bars}
