"""Every clinic's usage in a month, as a page and as a spreadsheet."""

from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal, localcontext
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import Min
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.formats import get_format
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from agents.reselling.models import MonthlyUsage, month_after
from agents.reselling.usage import parse_month, usage_in
from common.errors import Refusal
from common.spreadsheets import csv_response
from common.text import fold
from tenants.admin.pages import AdminRequest, render_page

# Each figure's heading, and its decimal places on the page.
FIGURES = {
    "conversations": (_("Conversations"), 0),
    "messages_received": (_("Messages received"), 0),
    "messages_sent": (_("Messages sent"), 0),
    "visits": (_("Visits booked"), 0),
    "call_minutes": (_("Call minutes"), 2),
    "tokens": (_("Tokens on your model"), 0),
    "cost": (_("Cost on your model (US$)"), 2),
    "own_key_tokens": (_("Tokens on its own key"), 0),
    "own_key_cost": (_("Cost on its own key (US$)"), 2),
}


def page(request: AdminRequest) -> HttpResponse:
    if not request.user.is_superuser:
        raise PermissionDenied
    this_month = timezone.localdate().replace(day=1)
    try:
        month = parse_month(request.GET["month"]) if "month" in request.GET else this_month
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect(request.path)
    rows, is_whole = usage_in(month)
    rows.sort(key=lambda row: (fold(row.name), row.clinic_number))
    if "csv" in request.GET and is_whole:
        return csv_response(f"usage-{month:%Y-%m}.csv", _sheet(rows))
    marks = {ord(","): get_format("THOUSAND_SEPARATOR"), ord("."): get_format("DECIMAL_SEPARATOR")}
    return render_page(
        request,
        "admin/agents/monthly_usage.html",
        title=_("Usage by month"),
        month=month,
        months=_months(month, this_month),
        is_whole=is_whole,
        headings=[heading for heading, _places in FIGURES.values()],
        rows=[(row, _cells([row], marks)) for row in rows],
        totals=_cells(rows, marks),
        unpriced=sum(row.unpriced_tokens for row in rows),
    )


def _cells(rows: list[MonthlyUsage], marks: dict[int, str]) -> SafeString:
    """A cell with each figure's sum. The template's filters would take most of the page's time at 1,000 clinics."""
    sums = ((Decimal(sum(getattr(row, name) for row in rows)), places) for name, (_label, places) in FIGURES.items())
    with localcontext(rounding=ROUND_HALF_UP):
        return SafeString("".join(f"<td>{figure:,.{places}f}</td>" for figure, places in sums).translate(marks))


def _months(chosen: date, this_month: date) -> list[date]:
    """From the newest back to the first with any usage."""
    first = MonthlyUsage.objects.aggregate(first=Min("month"))["first"] or this_month
    months, month = {chosen}, min(first, (this_month - timedelta(days=1)).replace(day=1))
    while month <= this_month:
        months.add(month)
        month = month_after(month)
    return sorted(months, reverse=True)


def _sheet(rows: list[MonthlyUsage]) -> list[list[Any]]:
    about = [_("Month"), _("Clinic's id"), _("Clinic"), _("Time zone"), _("Closed month"), _("Deleted clinic")]
    lines: list[list[Any]] = [[*about, *(heading for heading, _places in FIGURES.values()), _("Tokens with no price")]]
    for row in rows:
        flags = [_("Yes") if flag else _("No") for flag in (row.is_closed, row.clinic_is_deleted)]
        figures = [getattr(row, name) for name in (*FIGURES, "unpriced_tokens")]
        lines.append([f"{row.month:%Y-%m}", row.clinic_number, row.name, row.timezone, *flags, *figures])
    return lines
