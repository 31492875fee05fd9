"""Booking in a chat: ask what is missing, read it back, and book only on a yes."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import Any

from django.utils.text import get_text_list
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from agents.dialogue import menu, to_staff
from agents.dialogue.changes import details, who
from agents.dialogue.changes.read_backs import confirmation, facts, read_back
from agents.dialogue.requests import Option, Reply, Request, ask
from agents.dialogue.times import offers
from agents.dialogue.times.search import Held, Search
from agents.models import Assistant, Question
from channels_app.models import Chat
from common.text import paragraphs
from scheduling.availability.need import Need, Slot
from scheduling.booking.appointments import book_appointment
from scheduling.booking.queries import list_upcoming_appointments, upcoming_appointments
from scheduling.booking.series import book_series, dates_that_fail
from scheduling.models import Patient, Policy
from scheduling.models.appointment import BY_PATIENT
from scheduling.notices import follow_ups
from scheduling.patients.records import patient_named, save_patient
from scheduling.payments.pricing import deposit_for, price_of
from scheduling.wording import spoken_day, spoken_price, spoken_time_for


def propose_booking(chat: Chat, request: Request, held: Held = ()) -> Reply:
    if _holds_too_many(chat, 1 + len(request.companions) + sum(not need.moving for need, _slot in held)):
        reply = to_staff.hand_off(chat, gettext_lazy("Wants more visits than the assistant may book for one phone."))
        return reply.after(_("I cannot book any more visits for this number myself."))
    settled = details.settle(chat, request)
    if isinstance(settled, Reply):
        return settled
    request, needs = settled
    patient = needs[0].patient
    assert patient is not None
    if request.starts_at and patient.pk:
        same = upcoming_appointments(chat.contact).filter(
            patient=patient, service=request.service, starts_at=request.starts_at
        )
        if appointment := same.first():
            return Reply(_("That visit is already booked:") + "\n" + menu.describe(appointment))
    reply = _next_step(Search(chat, needs, held), request, patient)
    if patient.name and reply.request:
        follow_ups.arm(chat.contact, patient.name, reply.request.stored())
    return reply


def _next_step(search: Search, request: Request, patient: Patient) -> Reply:
    run = offers.held_run(search, request)
    if isinstance(run, Reply):
        return run
    request = request.but(professional=run[0].professional.pk)
    if not patient.name:
        return who.ask_who(search.chat.contact, request)
    request = request.but(patient=patient.pk, patient_name=None) if patient.pk else request
    if unanswered := search.need.service.intake_questions[len(request.intake_answers) :]:
        return ask(Question.Kind.INTAKE, unanswered[0], request, [])
    return _read_back(search, request, run)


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
    summary = _("book %(service)s for %(patients)s, %(when)s") % {
        "service": need.service,
        "patients": get_text_list([each.patient.first_name for each in search.needs if each.patient], _("and")),
        "when": spoken_time_for(first.starts_at, need.service, "", request.zone),
    }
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
    yield (
        _("It is for someone else"),
        request.but(patient=None, patient_name=None, for_someone_else=True, intake_answers=()),
    )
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
    if isinstance(settled, Reply) or request.starts_at is None or _holds_too_many(chat, len(settled[1])):
        return None
    needs = settled[1]
    if not all(need.patient and need.patient.name for need in needs):
        return None  # their record was merged into another since
    professional = needs[0].professional
    run = (
        Search(chat, needs).run_at(request.starts_at)
        if professional and needs[0].service.pk == request.service
        else None
    )
    if run is None or request.quoted_prices != tuple(
        price_of(need, slot.professional, slot.starts_at) for need, slot in zip(needs, run, strict=True)
    ):
        return None
    if request.quoted_deposit != _deposit(needs, request.quoted_prices):
        return None
    if request.weekly and request.quoted_weeks != Policy.current().series_weeks:
        return None
    _note_birth_date(needs[0].patient, request)
    heading = _("Done, your visit is booked!")
    if request.weekly:
        weeks = request.quoted_weeks
        series = book_series(**_booking(chat, needs[0], run[0], request), weeks=weeks, leave_out=request.leave_out)
        return confirmation(
            heading, series.visits[:1], _series_note(len(series.visits), series.failed), zone=request.zone
        )
    appointments = [
        book_appointment(**_booking(chat, need, slot, request)) for need, slot in zip(needs, run, strict=True)
    ]
    return confirmation(
        heading if len(appointments) == 1 else _("Done, your visits are booked!"), appointments, zone=request.zone
    )


def _booking(chat: Chat, need: Need, slot: Slot, request: Request) -> dict[str, Any]:
    answers = zip(need.service.intake_questions, request.intake_answers, strict=False)
    return {
        "patient": on_file(need),
        "service": need.service,
        "professional": slot.professional,
        "starts_at": slot.starts_at,
        "payer": need.plan,
        "first_visit": need.is_first_visit,
        "notes": "\n".join(f"{question} {answer}" for question, answer in answers),
        "by": to_staff.source_of(chat),
    }


def _note_birth_date(patient: Patient | None, request: Request) -> None:
    """A date that is already on file is for staff to change."""
    if patient and patient.pk and request.birth_date and not (patient.birth_date or request.unverified):
        patient.birth_date = request.birth_date
        save_patient(patient)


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


def _holds_too_many(chat: Chat, more: int) -> bool:
    """Whether `more` appointments would pass the contact's limit of future ones. A weekly series counts as one."""
    held = [each for each in list_upcoming_appointments(chat.contact) if each.source in BY_PATIENT]
    count = len({(each.series_id, None if each.series_id else each.pk) for each in held}) + more
    return count > 1 and count > Assistant.current().max_future_visits
