"""What each notice about a visit says, and which answers it takes."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from itertools import groupby, islice

from django.utils import timezone
from django.utils.text import capfirst, get_text_list
from django.utils.translation import gettext as _

from common.text import paragraphs
from scheduling.availability.itineraries import LONGEST_WAIT
from scheduling.availability.need import Need
from scheduling.backends import agenda_for
from scheduling.booking.queries import by_outing, trip_of
from scheduling.errors import AgendaUnavailable
from scheduling.models import Appointment, Notice, Reminder
from scheduling.models.appointment import EXPECTED
from scheduling.notices.outreach import Meaning, NoticeContent
from scheduling.notices.rules import ABOUT_ATTENDING, missed_the_preparation
from scheduling.notices.texts import render
from scheduling.payments.deposits import how_to_pay
from scheduling.web.links import link_facts, links_to
from scheduling.wording import (
    appointment_time,
    arrival_order_note,
    clock_of,
    instructions,
    spoken_date,
    spoken_price,
    spoken_time,
)

NEW_TIMES = 3
SEARCHED = timedelta(days=21)
GIVEN_UP = [Notice.CANCELLED, Notice.CALLED_OFF, Notice.DEPOSIT_LAPSED, Notice.DISPLACED]


def content_for(reminder: Reminder, appointments: Sequence[Appointment]) -> NoticeContent:
    """The notice for these appointments, in the active language. Only confirmations, reminders and a displaced trip's
    cover several."""
    if reminder.kind in ABOUT_ATTENDING:  # the patient must hear when to come, whichever procedure has changed
        whole = (visit for each in appointments for visit in trip_of(each) if visit == each or visit.is_active)
        appointments = list(dict.fromkeys(whole))
    kind, facts = Notice(reminder.kind), {**_facts(appointments), "minutes": reminder.minutes_late}
    if kind in (Notice.CANCELLED, Notice.CALLED_OFF, Notice.DEPOSIT_LAPSED) and _ends_its_series(appointments[0]):
        facts["when"] = _("%(when)s, and those of the following weeks") % facts
    if kind in GIVEN_UP and (rest := _rest_of_trip(appointments[0])):
        facts["when"] = _("%(when)s (the rest of that day stays, starting %(start)s)") % {**facts, "start": rest}
    if kind in (Notice.BOOKED, Notice.DEPOSIT) and (dates := _later_dates(appointments[0])):
        facts["when"] = _("%(when)s (and every week at the same time: %(dates)s)") % {**facts, "dates": dates}
    if kind == Notice.MOVED and reminder.has_new_professional:
        facts["when"] = _("%(when)s, now with %(professional)s") % facts
    if kind in ABOUT_ATTENDING:
        facts.update(link_facts(appointments))
    return replace(_content(kind, render(kind, **facts), appointments), facts=facts)


def _rest_of_trip(appointment: Appointment) -> str:
    """When the procedures start that are still booked beside this one."""
    return next((clock_of(each.starts_at) for each in trip_of(appointment) if each.is_active), "")


def _later_dates(appointment: Appointment) -> str:
    if appointment.series_id is None:
        return ""
    later = Appointment.objects.filter(
        series=appointment.series_id, status__in=EXPECTED, starts_at__gt=appointment.starts_at
    )
    days = map(timezone.localdate, later.order_by("starts_at").values_list("starts_at", flat=True))
    return str(get_text_list([spoken_date(day) for day in days], _("and")))


def _ends_its_series(appointment: Appointment) -> bool:
    if appointment.series_id is None:
        return False
    later = Appointment.objects.filter(series=appointment.series_id, starts_at__gt=appointment.starts_at)
    return set(later.values_list("status", flat=True)) == {Appointment.Status.CANCELLED}


def _content(kind: Notice, text: str, appointments: Sequence[Appointment]) -> NoticeContent:
    appointment = appointments[0]
    match kind:
        case Notice.BOOKED | Notice.MOVED | Notice.REASSIGNED | Notice.FIRST_REMINDER | Notice.LAST_REMINDER:
            return _about_attending(kind, text, appointments)
        case Notice.DEPOSIT:
            return NoticeContent(paragraphs(text, how_to_pay()))
        case Notice.DISPLACED:
            return _new_trip(text, appointments) if appointments[1:] else _new_times(text, appointment)
        case Notice.RUNNING_LATE:
            return NoticeContent(text)
    again = {"goal": "book", "service": appointment.service_id, "patient": appointment.patient_id}
    again["professional"] = appointment.professional_id
    return NoticeContent(text, "invitation", again, [(_("See free times"), again)])


def _facts(appointments: Sequence[Appointment]) -> dict[str, object]:
    def each(values: list[str]) -> str:
        return str(get_text_list(list(dict.fromkeys(values)), _("and")))

    first, is_family = appointments[0], len({appointment.patient_id for appointment in appointments}) > 1
    return {
        "name": each([appointment.patient.first_name for appointment in appointments]),
        "when": each(
            [
                appointment_time(appointment) + (f" ({appointment.patient.first_name})" if is_family else "")
                for appointment, *_following in _stretches(appointments)
            ]
        ),
        "professional": each([appointment.professional.name for appointment in appointments]),
        "address": each([appointment.address for appointment in appointments if appointment.address]),
        "amount": first.deposit and spoken_price(first.deposit),
        "deadline": first.due_at and spoken_time(first.due_at),
        "months": first.service.recall_months,
    }


def _about_attending(kind: Notice, text: str, appointments: Sequence[Appointment]) -> NoticeContent:
    places = [appointment.address for appointment in appointments if appointment.location]
    blocks = [arrival_order_note(appointment.ends_at) for appointment in appointments if appointment.in_arrival_order]
    outings = by_outing(appointments)
    prepare = [
        preparation
        for visits in outings
        if (preparation := instructions(*(visit.service for visit in visits)))
        and (kind != Notice.LAST_REMINDER or any(map(missed_the_preparation, visits)))
    ]
    text = paragraphs(
        text, *dict.fromkeys([*_lengths(appointments), *places, *blocks, *prepare]), links_to(appointments)
    )
    content = asking_to_confirm(text, appointments)
    return content if kind == Notice.FIRST_REMINDER else replace(content, answers=[("", content.about)])


def asking_to_confirm(text: str, appointments: Sequence[Appointment]) -> NoticeContent:
    ids, outings = [appointment.pk for appointment in appointments], by_outing(appointments)
    confirm = {
        "goal": "confirm",
        "visits": ids,
        "as_of": [appointment.starts_at.isoformat() for appointment in appointments],
    }
    which = {"appointment": ids[0]} if len(ids) == 1 else {"visits": ids}
    # Never the word "cancel": as a bare reply to a text message, it is an opt-out.
    answers: list[tuple[str, Meaning]] = [
        (_("I will be there") if len(outings) == 1 else _("Confirm all"), confirm),
        (_("Change the time"), {"goal": "move", **which}),
        (_("I cannot make it"), {"goal": "cancel", **which}),
    ]
    for visits in outings if len(outings) > 1 else ():
        names = {"name": visits[0].patient.first_name, "clock": clock_of(visits[0].starts_at)}
        own = [visit.pk for visit in visits]
        only = {**confirm, "visits": own, "undecided": [pk for pk in ids if pk not in own]}
        answers.append((_("Confirm only %(name)s, %(clock)s") % names, only))
    return NoticeContent(text, "reminder", confirm, answers)


def _stretches(appointments: Sequence[Appointment]) -> list[list[Appointment]]:
    """The visits that follow one another in one unit. A procedure that was moved apart has a time of its own."""
    stretches = []
    for first, *rest in by_outing(appointments):
        stretches.append([first])
        for visit in rest:
            last = stretches[-1][-1]
            if visit.starts_at - last.ends_at > LONGEST_WAIT or visit.location_id != last.location_id:
                stretches.append([])
            stretches[-1].append(visit)
    return stretches


def _lengths(appointments: Sequence[Appointment]) -> list[str]:
    return [
        _("%(count)s procedures, one after another: %(start)s to %(end)s.")
        % {"count": len(visits), "start": clock_of(visits[0].starts_at), "end": clock_of(visits[-1].ends_at)}
        for visits in _stretches(appointments)
        if len(visits) > 1
    ]


def _new_trip(text: str, appointments: Sequence[Appointment]) -> NoticeContent:
    which = {"visits": [appointment.pk for appointment in appointments]}
    move = {"goal": "move", **which}
    answers: list[tuple[str, Meaning]] = [
        (_("See free times"), move),
        (_("I do not need a new time"), {"goal": "cancel", **which}),
    ]
    return NoticeContent(paragraphs(text, *_lengths(appointments)), "offer", move, answers)


def _new_times(text: str, appointment: Appointment) -> NoticeContent:
    """Offer the same professional's times on the next free days, as near as possible to the old time of day."""
    move = {"goal": "move", "appointment": appointment.pk, "professional": appointment.professional_id}
    need, day = (
        Need.to_move(appointment, professional=appointment.professional, by_patient=True),
        timezone.localdate(appointment.starts_at),
    )
    answers: list[tuple[str, Meaning]] = []
    with suppress(AgendaUnavailable):  # the notice must go even with no times to offer
        times = agenda_for(appointment).find_times(need, day, day + SEARCHED)
        for free_day, slots in islice(groupby(times, lambda slot: timezone.localdate(slot.starts_at)), NEW_TIMES):
            start = min(
                (slot.starts_at for slot in slots), key=lambda at: abs(at - (free_day - day) - appointment.starts_at)
            )
            answers.append((capfirst(spoken_time(start)), {**move, "starts_at": start.isoformat()}))
    answers.append((_("Another day or time"), {**move, "choosing_day": True}))
    answers.append((_("I do not need a new time"), {"goal": "cancel", "appointment": appointment.pk}))
    return NoticeContent(paragraphs(text, _("Which new time suits you?")), "offer", move, answers)
