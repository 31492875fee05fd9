"""Booking in a chat: ask what is missing, read it back, and book only on a yes."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import Any

from django.utils import timezone
from django.utils.text import get_text_list
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from agents.dialogue import menu, to_staff
from agents.dialogue.changes import details, record, who
from agents.dialogue.changes.read_backs import confirmation, facts, read_back, trip_read_back
from agents.dialogue.requests import Option, Reply, Request, ask
from agents.dialogue.times import offers
from agents.dialogue.times.search import Held, Search
from agents.dialogue.times.trips import TripSearch, each_by_itself, in_order
from agents.models import Question
from channels_app.models import Chat
from common.text import paragraphs
from scheduling.availability.itineraries import MOST_PROCEDURES, Stop
from scheduling.availability.need import Need, Slot
from scheduling.booking.appointments import book_appointment
from scheduling.booking.queries import passes_future_limit, upcoming_appointments
from scheduling.booking.series import book_series, dates_that_fail
from scheduling.booking.trips import book_trip, placements_of
from scheduling.models import HealthPlan, Patient, Policy
from scheduling.notices import follow_ups
from scheduling.patients.records import patient_named, save_patient
from scheduling.payments.pricing import deposit_for, price_of
from scheduling.payments.totals import prices_of
from scheduling.wording import spoken_day, spoken_price, spoken_time_for


def propose_booking(chat: Chat, request: Request, held: Held = ()) -> Reply:
    if passes_future_limit(chat.contact, 1 + len(request.companions) + _new_outings(held)):
        reply = to_staff.hand_off(chat, gettext_lazy("Wants more visits than the assistant may book for one phone."))
        return reply.after(_("I cannot book any more visits for this number myself."))
    if request.more_services and (
        request.one_at_a_time or request.companions or request.weekly or _are_too_many(request)
    ):
        return Reply("", instead=each_by_itself(request))
    settled = details.settle(chat, request)
    if isinstance(settled, Reply):
        return settled
    request, needs = settled
    patient = needs[0].patient
    assert patient is not None
    if request.starts_at and patient.pk:
        same = upcoming_appointments(chat.contact).filter(
            patient=patient, service__in=[need.service for need in needs], starts_at=request.starts_at
        )
        if appointment := same.first():
            return menu.already_booked(appointment)
    reply = _next_step((TripSearch if request.more_services else Search)(chat, needs, held), request, patient)
    if patient.name and reply.request:
        follow_ups.arm(chat.contact, patient.name, reply.request.stored())
    return reply


def _next_step(search: Search, request: Request, patient: Patient) -> Reply:
    run = offers.held_run(search, request)
    if isinstance(run, Reply):
        return run
    request = search.choosing(request, run[0])
    if not patient.name:
        return who.ask_who(search.chat.contact, request)
    request = request.but(patient=patient.pk, patient_name=None) if patient.pk else request
    if unanswered := intake_questions(search.needs)[len(request.intake_answers) :]:
        return ask(Question.Kind.INTAKE, unanswered[0], request, [])
    complete = record.collected(request, patient, _plan_of(search.needs))
    if isinstance(complete, Reply):
        return complete
    return (_read_back_trip if request.more_services else _read_back)(search, complete, run)


def _are_too_many(request: Request) -> bool:
    return len(request.procedures) > MOST_PROCEDURES


def intake_questions(needs: Iterable[Need]) -> list[str]:
    """In an order that does not depend on the order in which the services were named."""
    services = sorted({need.service for need in needs}, key=lambda service: service.pk)
    return list(dict.fromkeys(question for service in services for question in service.intake_questions))


def _plan_of(needs: Iterable[Need]) -> HealthPlan | None:
    return next((need.plan for need in needs if need.plan), None)


def _read_back_trip(search: Search, request: Request, run: list[Slot]) -> Reply:
    stops = in_order(search.needs, run)
    agreed, body = trip_read_back(request, stops)
    if deposit := _deposit((need for need, _slot in stops), agreed.quoted_prices):
        body = paragraphs(body, _("It needs a deposit of %(amount)s.") % {"amount": spoken_price(deposit)})
    plan = _plan_of(search.needs)
    summary = _summary(search.what, search.needs[:1], stops[0], request) + ", " + _("one after the other")
    agreed = agreed.but(summary=summary, quoted_deposit=deposit, plan=plan and plan.pk)
    options = [
        (_("Choose another time"), request.without_time()),
        (_("It is for someone else"), request.for_another_person()),
    ]
    return replace(read_back(_("Shall I book these?"), _("Book:"), body, agreed, *options), held=stops)


def _summary(what: str, needs: Iterable[Need], first: tuple[Need, Slot], request: Request) -> str:
    return _("book %(service)s for %(patients)s, %(when)s") % {
        "service": what,
        "patients": get_text_list([each.patient.first_name for each in needs if each.patient], _("and")),
        "when": spoken_time_for(first[1].starts_at, first[0].service, "", request.zone),
    }


def _read_back(search: Search, request: Request, run: list[Slot]) -> Reply:
    need, first = search.need, run[0]
    prices = tuple(
        price_of(each, slot.professional, slot.starts_at) for each, slot in zip(search.needs, run, strict=True)
    )
    parts = [facts(*each, request.zone) for each in zip(search.needs, run, prices, strict=True)]
    if need.service.is_return and prices[0]:
        rule = _(
            "This one is charged: a return is free only within %(days)s days of a visit with the same professional."
        )
        parts.append(rule % {"days": Policy.current().free_return_days})
    request = request.but(quoted_prices=prices, weekly=request.weekly and _may_repeat(search))
    if request.weekly:
        weeks = Policy.current().series_weeks
        failing = dates_that_fail(
            replace(need, professional=first.professional), first.professional, first.starts_at, weeks
        )
        request = request.but(leave_out=tuple(failing), quoted_weeks=weeks)
        parts.append(_series_note(weeks - len(failing), failing))
    if deposit := _deposit(search.needs, prices):
        parts.append(_("It needs a deposit of %(amount)s.") % {"amount": spoken_price(deposit)})
    summary = _summary(search.what, search.needs, (need, first), request)
    if request.weekly:
        summary += ", " + _("and every week after")
    if search.has_companions:
        summary += ", " + _("one after the other")
    agreed = request.but(summary=summary, quoted_deposit=deposit, plan=need.plan.pk if need.plan else None)
    asking = read_back(
        _("Shall I book this?"), _("Book:"), paragraphs(*parts), agreed, *_other_options(search, request)
    )
    return replace(asking, held=list(zip(search.needs, run, strict=True)))


def _deposit(needs: Iterable[Need], prices: Iterable[Decimal | None]) -> Decimal:
    return sum(filter(None, map(deposit_for, needs, prices)), Decimal(0))


def _may_repeat(search: Search) -> bool:
    return search.need.service.is_weekly and not search.has_companions


def _other_options(search: Search, request: Request) -> Iterable[Option]:
    yield _("Choose another time"), request.without_time()
    yield _("It is for someone else"), request.for_another_person()
    if len(search.needs) < who.LARGEST_PARTY and not request.weekly:
        yield _("Add someone, straight after"), request.but(adding_companion=True, for_someone_else=False)
    if _may_repeat(search):
        yield (
            _("Only this once") if request.weekly else _("Every week at this time"),
            request.but(weekly=not request.weekly),
        )


def _series_note(count: int, failing: Iterable[date]) -> str:
    note, days = _("Every week at this time: %(count)s visits.") % {"count": count}, "; ".join(map(spoken_day, failing))
    return note + " " + _("Not available: %(days)s.") % {"days": days} if days else note


def carry_out(chat: Chat, request: Request) -> Reply | None:
    """Book it and word the confirmation, or return None if the facts are no longer those that were read back."""
    settled = details.settle(chat, request)
    if (
        isinstance(settled, Reply)
        or request.starts_at is None
        or passes_future_limit(chat.contact, 1 + len(request.companions))
    ):
        return None
    needs = settled[1]
    if not all(need.patient and need.patient.name for need in needs):
        return None  # their record was merged into another since
    stops = _as_read_back(chat, needs, request)
    if stops is None or request.quoted_prices != tuple(price for price, _by_plan in prices_of(stops)):
        return None
    if request.quoted_deposit != _deposit((need for need, _slot in stops), request.quoted_prices):
        return None
    if request.weekly and request.quoted_weeks != Policy.current().series_weeks:
        return None
    confirmed = _book(chat, stops, request)
    _note_on_file(needs, request)
    return confirmed


def _as_read_back(chat: Chat, needs: tuple[Need, ...], request: Request) -> list[Stop] | None:
    assert request.starts_at is not None
    if request.stops:
        return TripSearch(chat, needs).stops_at(request.stops)
    is_the_same = needs[0].professional and needs[0].service.pk == request.service
    run = Search(chat, needs).run_at(request.starts_at) if is_the_same else None
    return list(zip(needs, run, strict=True)) if run else None


def _book(chat: Chat, stops: list[Stop], request: Request) -> Reply:
    heading, needs = _("Done, your visit is booked!"), [need for need, _slot in stops]
    answers = dict(zip(intake_questions(needs), request.intake_answers, strict=False))
    if request.stops:
        visits = book_trip(placements_of(stops), **_booking(chat, replace(needs[0], plan=_plan_of(needs)), answers))
        return confirmation(_("Done, your visits are booked!"), visits, zone=request.zone)
    bookings = [
        {**_booking(chat, need, answers), **placement._asdict()}
        for need, placement in zip(needs, placements_of(stops), strict=True)
    ]
    if request.weekly:
        series = book_series(**bookings[0], weeks=request.quoted_weeks, leave_out=request.leave_out)
        return confirmation(
            heading, series.visits[:1], _series_note(len(series.visits), series.failed), zone=request.zone
        )
    appointments = [book_appointment(**booking) for booking in bookings]
    return confirmation(
        heading if len(appointments) == 1 else _("Done, your visits are booked!"), appointments, zone=request.zone
    )


def _booking(chat: Chat, need: Need, answers: dict[str, str]) -> dict[str, Any]:
    return {
        "patient": on_file(need),
        "payer": need.plan,
        "first_visit": need.is_first_visit,
        "notes": "\n".join(f"{question} {answer}" for question, answer in answers.items()),
        "by": to_staff.source_of(chat),
    }


def _note_on_file(needs: tuple[Need, ...], request: Request) -> None:
    """A patient who was left unsaved stood in for a namesake, whose record an unverified caller may not touch."""
    for patient in dict.fromkeys(need.patient for need in needs if need.patient and need.patient.pk):
        if patient is needs[0].patient:
            record.note_on_file(patient, request.birth_date, dict(request.details), _plan_of(needs))
        else:
            record.note_on_file(patient, dict(request.companions_born).get(patient.name), {}, None)


def on_file(need: Need) -> Patient:
    """The patient, saved if new, and with the plan that they named if they had none."""
    patient = need.patient
    assert patient is not None
    if patient.pk is None and patient.contact and (namesake := patient_named(patient.contact, patient.name)):
        return namesake  # an unverified caller may book for them, and changes nothing on their record
    if patient.pk is None or (need.plan and patient.health_plan is None):
        patient.health_plan = need.plan
        save_patient(patient)
    return patient


def _new_outings(held: Held) -> int:
    """A patient's new visits on one day will be one trip."""
    return len({(str(need.patient), timezone.localdate(slot.starts_at)) for need, slot in held if not need.moving})
