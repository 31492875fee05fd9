"""One visitor's booking, from the proof of the phone to its outcome. Its secret address is its only key."""

from datetime import timedelta
from typing import Any
from urllib.parse import parse_qsl

import segno
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import translation
from django.utils.translation import gettext as _

from common.errors import Refusal
from common.text import digest_of
from scheduling.errors import TimeRefused
from scheduling.models import WebBooking
from scheduling.web import bookings, finishing, proofs, requests
from scheduling.web.choices import read_choices
from scheduling.web.links import visit_path
from scheduling.web.page import page_path, whatsapp_digits
from scheduling.web.pages.choosing import details
from scheduling.web.pages.facts import facts_of_booking
from scheduling.web.pages.shell import in_words, link, link_is_gone, public_page, show, unbroken_phone
from scheduling.web.pages.texts import TEXTS
from scheduling.wording import clock_of
from tenants.scope import all_clinics

State = WebBooking.State
# How often an open page asks whether anything has changed.
ASKS_EVERY = {State.PROVING: timedelta(seconds=2), State.PROVED: timedelta(seconds=1)}
WHILE_WITH_STAFF = timedelta(seconds=30)
# The names of the heading and of the line under it. A booking that is done and has no visit was for the waitlist.
OUTCOMES: dict[str, tuple[str, str]] = {
    State.PROVED: ("booking", ""),
    State.NEW_PRICE: ("new_price", "new_price_why"),
    State.REQUESTED: ("requested", "requested_next"),
    State.DONE: ("waiting", "waiting_next"),
    State.CLOSED: ("not_booked", ""),
    "expired": ("not_booked", "expired"),
}


def _booking_at(secret: str) -> WebBooking | None:
    with all_clinics():
        return WebBooking.objects.select_related("clinic").filter(digest=digest_of(secret)).first()


def _version(booking: WebBooking) -> str:
    """Differs once the page would say something else."""
    return digest_of(f"{booking.state} {booking.problem} {proofs.awaits_code(booking)}")[:12]


@public_page(_booking_at)
def state_view(request: HttpRequest, booking: WebBooking) -> HttpResponse:
    return HttpResponse(_version(booking), "text/plain")


@public_page(_booking_at)
def booking_view(request: HttpRequest, booking: WebBooking) -> HttpResponse:
    if request.method != "POST":
        return _page(request, booking)
    try:
        return _act(request, booking) or redirect(link(request, {}))
    except Refusal as refusal:
        booking.refresh_from_db()
        return _page(request, booking, status=refusal.status, problem=in_words(refusal))


def _act(request: HttpRequest, booking: WebBooking) -> HttpResponse | None:
    match request.POST.get("do"):
        case "text":
            proofs.text_code(booking, request)
        case "check":
            proofs.check_texted_code(booking, request.POST.get("code", "")[:40])
            finishing.finish(booking.pk)
        case "request":
            requests.ask_staff_instead(booking, request)
        case "accept":
            finishing.accept_price(booking, request.POST.get("terms", ""))
        case "give_up":
            bookings.give_up(booking)
        case "edit" if bookings.give_up(booking):
            return _form_again(request, booking)
    return None


def _form_again(request: HttpRequest, booking: WebBooking) -> HttpResponse:
    query = dict(parse_qsl(booking.query))
    choices = read_choices(query)
    try:
        return details(request, choices, query["at"], like=booking) if choices.need else redirect(_times_url(booking))
    except TimeRefused:
        return redirect(_times_url(booking))


def _times_url(booking: WebBooking) -> str:
    return f"{page_path()}?{booking.query.rpartition('&')[0]}&lang={translation.get_language()}"


def _page(request: HttpRequest, booking: WebBooking, **context: Any) -> HttpResponse:
    visit = booking.appointment
    if visit and visit.patient.contact_id != booking.contact_id:  # the patient has another phone now
        return link_is_gone(request)
    if visit:
        return redirect(f"{visit_path(visit)}?done=booked&lang={translation.get_language()}")
    is_over = booking.state == State.PROVING and not proofs.awaits_code(booking)
    state = "expired" if is_over else booking.state
    asks_every = WHILE_WITH_STAFF if state == State.REQUESTED else ASKS_EVERY.get(State(booking.state))
    if asks_every and not is_over:
        context["watch"] = {"version": _version(booking), "ms": int(asks_every.total_seconds() * 1000)}
    if state == State.PROVING:
        context.update(_proof(booking))
    else:
        context["heading"], context["explanation"] = (TEXTS.get(name) for name in OUTCOMES[state])
    context.setdefault("problem", booking.problem)
    terms = finishing.terms_of(booking.price, booking.deposit)
    context.update(state=state, facts=facts_of_booking(booking), terms=terms, again=_times_url(booking))
    return show(request, "proof" if state == State.PROVING else "outcome", booking=booking, **context)


def _proof(booking: WebBooking) -> dict[str, Any]:
    phone, digits, until = unbroken_phone(booking.phone), whatsapp_digits(), bookings.held_until(booking)
    context: dict[str, Any] = {"can_text": proofs.number_that_texts(booking.phone) is not None}
    if until:
        context["hold"] = _("We are holding this time for you until %(clock)s.") % {"clock": clock_of(until)}
    elif booking.starts_at:
        context["hold"] = _("This time is not held, so it goes to whoever confirms first.")
    if booking.texted_at:
        context["texted"] = _("We sent a code by SMS to %(phone)s.") % {"phone": phone}
    if digits:
        url, names = proofs.whatsapp_link(booking, digits), {"phone": phone, "number": unbroken_phone(f"+{digits}")}
        context["whatsapp"] = {
            "url": url,
            "qr_code": segno.make(url).svg_data_uri(scale=4, light="#fff"),
            "how": _("Send us this code from the WhatsApp of %(phone)s. Our number is %(number)s.") % names,
        }
    return context
