"""The page behind a visit's link. Opening it changes nothing: every change is a form."""

from datetime import UTC
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from common.errors import Refusal
from scheduling.availability.need import Slot
from scheduling.availability.rules import late_change_note
from scheduling.booking.queries import trip_of
from scheduling.errors import AgendaRefused, AgendaUnavailable, TimeRefused
from scheduling.models import Appointment, Policy
from scheduling.payments.deposits import pix_code
from scheduling.payments.pricing import price_of
from scheduling.web import changes
from scheduling.web.finishing import terms_of
from scheduling.web.links import visit_at, visit_path, visit_url
from scheduling.web.page import page_path
from scheduling.web.pages.facts import facts_of_slot, facts_of_visit, slot_named, time_named, times_to_show
from scheduling.web.pages.shell import link, public_page, show
from scheduling.wording import spoken_price, spoken_time
from tenants.scope import current_clinic

Status = Appointment.Status


def _show(request: HttpRequest, template: str, visit: Appointment, **context: Any) -> HttpResponse:
    path = visit_path(visit)
    urls = {name: link(request, {}, f"{path}/{name}") for name in ("move", "cancel")}
    urls.update(visit=link(request, {}, path), calendar=link(request, {}, f"{path}/visit.ics"))
    return show(request, template, visit=visit, urls=urls, **{"facts": facts_of_visit(visit), **context})


def _done(request: HttpRequest, visit: Appointment, what: str) -> HttpResponse:
    return redirect(link(request, {"done": what}, visit_path(visit)))


def _heading(visit: Appointment, done: str) -> str:
    headings: dict[str, str] = {
        Status.BOOKED: _("Your visit has been moved") if done == "moved" else _("Your visit is booked"),
        Status.CONFIRMED: _("Your visit is confirmed"),
        Status.AWAITING_DEPOSIT: _("Your time is held until the deposit is paid"),
        Status.DISPLACED: _("We are sorry: this visit needs a new time"),
        Status.CANCELLED: _("This visit is cancelled"),
    }
    return headings.get(visit.status, _("Your visit"))


def _visit_page(request: HttpRequest, visit: Appointment, **context: Any) -> HttpResponse:
    done = request.GET.get("done", "")
    if visit.status == Status.AWAITING_DEPOSIT and visit.deposit:
        terms = {"amount": spoken_price(visit.deposit), "deadline": visit.due_at and spoken_time(visit.due_at)}
        asked = _("To book it, pay a deposit of %(amount)s by %(deadline)s.")
        text = asked if visit.due_at else _("The clinic is checking the deposit of %(amount)s.")
        context["deposit"] = {"text": text % terms, "link": Policy.current().payment_link, "pix": pix_code(visit)}
    context.update(heading=_heading(visit, done), may_change=changes.may_change(visit), google=_google_link(visit))
    context.update(may_confirm=visit.status == Status.BOOKED and not done, book=link(request, {}, page_path()))
    return _show(request, "visit", visit, **context)


def _refused(request: HttpRequest, visit: Appointment, refusal: Refusal) -> HttpResponse:
    visit.refresh_from_db()
    return _visit_page(request, visit, status=refusal.status, problem=_why_not(refusal))


def _why_not(refusal: Refusal) -> str:
    """An outside agenda's own words are for staff."""
    if isinstance(refusal, AgendaRefused):
        return _("The clinic's agenda did not accept this change. Please contact the clinic.")
    if isinstance(refusal, AgendaUnavailable):
        return _("The clinic's agenda gave no clear answer. Please check with the clinic before you rely on a change.")
    return str(refusal)


@public_page(visit_at)
def visit_view(request: HttpRequest, visit: Appointment) -> HttpResponse:
    if request.method != "POST":
        return _visit_page(request, visit)
    try:
        changes.confirm_visit(visit, request.POST.get("seen", ""))
    except Refusal as refusal:
        return _refused(request, visit, refusal)
    return _done(request, visit, "confirmed")


def _cautions(visit: Appointment) -> list[str]:
    others = ", ".join(each.service.name for each in trip_of(visit) if each != visit)
    lines = [
        late_change_note(visit),
        others and _("This changes nothing for: %(services)s.") % {"services": others},
        visit.series_id and _("The other weeks stay."),
    ]
    return [str(line) for line in lines if line]


@public_page(visit_at)
def cancel_view(request: HttpRequest, visit: Appointment) -> HttpResponse:
    if request.method != "POST":
        if not changes.may_change(visit):
            return _done(request, visit, "")
        return _show(request, "cancel", visit, cautions=_cautions(visit))
    try:
        changes.cancel_visit(visit, request.POST.get("seen", ""))
    except Refusal as refusal:
        return _refused(request, visit, refusal)
    return _done(request, visit, "cancelled")


@public_page(visit_at)
def move_view(request: HttpRequest, visit: Appointment) -> HttpResponse:
    if not changes.may_change(visit):
        return _done(request, visit, "")
    need, context = changes.need_to_move(visit), dict[str, Any]()
    try:
        if at := request.GET.get("at"):
            return _move(request, visit, at)
    except TimeRefused as refusal:
        context = {"status": HTTPStatus.CONFLICT, "problem": str(refusal)}
    return _show(request, "times", visit, **times_to_show(request, need, {}), **context)


def _move(request: HttpRequest, visit: Appointment, at: str) -> HttpResponse:
    professional, starts_at = time_named(at)
    if changes.is_at(visit, professional, starts_at):  # the form was sent twice
        return _done(request, visit, "moved")
    need = changes.need_to_move(visit)
    try:
        slot = slot_named(need, at)
    except TimeRefused:
        if not changes.was_asked_for(visit, professional, starts_at):
            raise
        slot = Slot(professional, starts_at, starts_at + need.duration, visit.location)
    price = price_of(need, slot.professional, slot.starts_at)
    terms, is_sent = terms_of(price, None), request.method == "POST"
    if not (is_sent and request.POST.get("terms") == terms):
        problem = is_sent and _("The price has changed since you opened this page. Please check it.")
        was = _("In place of %(when)s.") % {"when": spoken_time(visit.starts_at)}
        context = {"facts": facts_of_slot(need, slot, price), "cautions": [was, *_cautions(visit)], "terms": terms}
        return _show(request, "move", visit, problem=problem, **context)
    try:
        changes.move_visit(visit, request.POST.get("seen", ""), slot.professional, slot.starts_at, request)
    except TimeRefused:
        raise
    except Refusal as refusal:
        return _refused(request, visit, refusal)
    return _done(request, visit, "moved")


def _title() -> str:
    """Others may see the patient's calendar, so it names no service."""
    return _("Visit at %(clinic)s") % {"clinic": " ".join(current_clinic().name.split())}


def _google_link(visit: Appointment) -> str:
    """Android opens no calendar file by itself. The visit's link is left out, so that Google is not given it."""
    dates = "/".join(f"{moment.astimezone(UTC):%Y%m%dT%H%M%SZ}" for moment in (visit.starts_at, visit.ends_at))
    query = {"action": "TEMPLATE", "text": _title(), "dates": dates, "location": visit.address}
    return f"https://calendar.google.com/calendar/render?{urlencode(query)}"


@public_page(visit_at)
def calendar_view(request: HttpRequest, visit: Appointment) -> HttpResponse:
    from icalendar import Calendar, Event  # slow to load

    calendar, event = Calendar(), Event()
    calendar.add("prodid", "-//Balcao//Appointments//EN")
    calendar.add("version", "2.0")
    moments = {"dtstart": visit.starts_at, "dtend": visit.ends_at, "dtstamp": visit.updated_at}
    values = {
        "uid": f"visit-{visit.pk}@{current_clinic().uid}",
        # It grows with each change, so that the file of a moved visit replaces the earlier event.
        "sequence": max(int((visit.updated_at - visit.created_at).total_seconds()), 0),
        "status": "CONFIRMED" if visit.is_active else "CANCELLED",
        "summary": _title(),
        "location": visit.address,
        "description": visit_url(visit),
    }
    for name, value in {**values, **{name: moment.astimezone(UTC) for name, moment in moments.items()}}.items():
        event.add(name, value)
    calendar.add_component(event)
    return HttpResponse(calendar.to_ical(), "text/calendar; charset=utf-8")
