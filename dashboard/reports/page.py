from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django.http import HttpResponse
from django.utils import timezone
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from agents.llm import budget
from agents.models import Assistant
from common.spreadsheets import csv_response
from dashboard.reports.figures import CHANNELS, OUTCOMES, Report, percent
from tenants.admin.pages import AdminRequest, render_page
from tenants.clinics.hours import DAY


def may_read(request: AdminRequest) -> bool:
    return request.user.has_perm("agents.view_modelusage")


def _periods() -> dict[str, tuple[str, Report]]:
    today = timezone.localdate()
    end_of_last_month = today.replace(day=1) - DAY
    return {
        "30-days": (_("Last 30 days"), Report(today - 29 * DAY, today)),
        "7-days": (_("Last 7 days"), Report(today - 6 * DAY, today)),
        "this-month": (_("This month"), Report(today.replace(day=1), today)),
        "last-month": (_("Last month"), Report(end_of_last_month.replace(day=1), end_of_last_month)),
    }


def page(request: AdminRequest) -> HttpResponse:
    periods = _periods()
    chosen = next((key for key in periods if key == request.GET.get("show")), "30-days")
    report = periods[chosen][1]
    if "csv" in request.GET:
        return csv_response(f"balcao-{report.first_day}-{report.last_day}.csv", _rows(report))
    limit, spent = budget.limit_of(Assistant.current()), budget.spent_this_month()
    return render_page(
        request,
        "admin/reports.html",
        title=_("Reports"),
        periods={key: label for key, (label, _report) in periods.items()},
        chosen=chosen,
        report=report,
        headlines=_headlines(report),
        chart=_chart(report),
        channels=[(channel.value, channel.label, count) for channel, count in report.by_channel.items()],
        columns=_outcome_names(),
        budget={"spent": spent, "limit": limit, "percent": min(round(100 * spent / limit), 100) if limit else 100},
    )


def _headlines(report: Report) -> list[tuple[str, Any, str, str]]:
    """Label, value, unit, and what it is counted from."""
    outcomes, chats, model = report.outcomes, report.conversations, report.model
    seen_or_not = outcomes["attended"] + outcomes["no_shows"]

    def share(label: str, part: int, whole: int) -> tuple[str, Any, str, str]:
        return label, percent(part, whole), "%", _("%(part)s of %(whole)s") % {"part": part, "whole": whole}

    return [
        (_("Bookings"), sum(report.by_channel.values()), "", ""),
        share(_("Conversations handled with no person"), chats["alone"], chats["all"]),
        (
            _("The assistant answers in"),
            _in(report.assistants_reply_time, seconds=1),
            " s",
            _("Median, over the last 30 days at most"),
        ),
        (_("A person answers a handoff in"), _in(report.staffs_reply_time, minutes=1), " min", _("Median")),
        share(_("Visits confirmed"), outcomes["confirmed"], outcomes["visits"]),
        share(_("No-shows"), outcomes["no_shows"], seen_or_not),
        (_("Times refilled from the waitlist"), report.refilled, "", ""),
        (
            _("Tokens per booking in a chat"),
            model["tokens_each"],
            "",
            _("%(count)s in all") % {"count": model["tokens"]},
        ),
        (
            _("Cost per booking in a chat (US$)"),
            model["cost_each"] and round(model["cost_each"], 4),
            "",
            _("The model's prices are not set") if model["tokens"] and model["cost"] is None else "",
        ),
    ]


def _in(wait: timedelta | None, **unit: int) -> int | None:
    return None if wait is None else round(wait / timedelta(**unit))


def _chart(report: Report) -> dict[str, Any]:
    counts = {day: [(channel.value, report.bookings[day, channel]) for channel in CHANNELS] for day in report.days}
    totals = {day: sum(count for _channel, count in parts) for day, parts in counts.items()}
    return {"highest": max(totals.values()), "days": [(day, totals[day], parts) for day, parts in counts.items()]}


def _outcome_names() -> list[str]:
    return [_("Visits"), _("Visits confirmed"), _("Attended"), _("No-shows"), _("Cancellations")]


def _rows(report: Report) -> Iterator[list[object]]:
    yield from (
        [f"{label} ({unit.strip()})" if unit else label, value] for label, value, unit, _basis in _headlines(report)
    )
    yield []
    yield [capfirst(_("day")), *(channel.label for channel in CHANNELS)]
    yield from ([day, *(report.bookings[day, channel] for channel in CHANNELS)] for day in report.days)
    yield []
    yield [capfirst(_("professional")), *_outcome_names()]
    yield from ([row["name"], *(row[name] for name in OUTCOMES)] for row in report.by_professional)
