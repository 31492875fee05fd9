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
from scheduling.availability.need import Need
from scheduling.backends import agenda_for
from scheduling.errors import AgendaUnavailable
from scheduling.models import Appointment, Notice, Reminder
from scheduling.notices.outreach import Letter, Meaning
from scheduling.notices.texts import render
from scheduling.payments.deposits import how_to_pay
from scheduling.wording import arrival_order_note, instructions, spoken_clock, spoken_price, spoken_time, visit_time

NEW_TIMES = 3
SEARCHED = timedelta(days=21)


def letter_for(reminder: Reminder, visits: Sequence[Appointment]) -> Letter:
    """The notice for these appointments, in the active language. Only confirmations and reminders cover several."""
    kind, facts = Notice(reminder.kind), {**_facts(visits), "minutes": reminder.minutes_late}
    if kind in (Notice.CANCELLED, Notice.CALLED_OFF) and _ends_its_series(visits[0]):
        facts["when"] = _("%(when)s, and those of the following weeks") % facts
    return replace(_letter(kind, render(kind, **facts), visits), facts=facts)


def _ends_its_series(visit: Appointment) -> bool:
    if visit.series_id is None:
        return False
    later = Appointment.objects.filter(series=visit.series_id, starts_at__gt=visit.starts_at)
    return set(later.values_list("status", flat=True)) == {Appointment.Status.CANCELLED}


def _letter(kind: Notice, text: str, visits: Sequence[Appointment]) -> Letter:
    visit = visits[0]
    match kind:
        case Notice.BOOKED | Notice.MOVED | Notice.FIRST_REMINDER | Notice.LAST_REMINDER:
            return _about_attending(kind, text, visits)
        case Notice.DEPOSIT:
            return Letter(paragraphs(text, how_to_pay()))
        case Notice.DISPLACED:
            return _new_times(text, visit)
        case Notice.RUNNING_LATE:
            return Letter(text)
    again = {"goal": "book", "service": visit.service_id, "patient": visit.patient_id}
    again["professional"] = visit.professional_id
    return Letter(text, "invitation", again, [(_("See free times"), again)])


def _facts(visits: Sequence[Appointment]) -> dict[str, object]:
    def each(values: list[str]) -> str:
        return str(get_text_list(list(dict.fromkeys(values)), _("and")))

    first, is_family = visits[0], len({visit.patient_id for visit in visits}) > 1
    return {
        "name": each([visit.patient.first_name for visit in visits]),
        "when": each([visit_time(visit) + (f" ({visit.patient.first_name})" if is_family else "") for visit in visits]),
        "professional": each([visit.professional.name for visit in visits]),
        "address": each([visit.address for visit in visits]),
        "amount": first.deposit and spoken_price(first.deposit),
        "deadline": first.due_at and spoken_time(first.due_at),
        "months": first.service.recall_months,
    }


def _about_attending(kind: Notice, text: str, visits: Sequence[Appointment]) -> Letter:
    places = [visit.address for visit in visits if visit.location]
    blocks = [arrival_order_note(visit.ends_at) for visit in visits if visit.in_arrival_order]
    prepare = [] if kind == Notice.LAST_REMINDER else [instructions(visit.service) for visit in visits]
    text = paragraphs(text, *dict.fromkeys([*places, *blocks, *prepare]))

    ids = [visit.pk for visit in visits]
    confirm = {"goal": "confirm", "visits": ids, "as_of": [visit.starts_at.isoformat() for visit in visits]}
    which = {"appointment": ids[0]} if len(ids) == 1 else {"visits": ids}
    # Never the word "cancel": as a bare reply to a text message, it is an opt-out.
    answers: list[tuple[str, Meaning]] = [
        (_("I will be there") if len(ids) == 1 else _("Confirm all"), confirm),
        (_("Change the time"), {"goal": "move", **which}),
        (_("I cannot make it"), {"goal": "cancel", **which}),
    ]
    for visit in visits if len(ids) > 1 else ():
        names = {"name": visit.patient.first_name, "clock": spoken_clock(timezone.localtime(visit.starts_at).time())}
        only = {**confirm, "visits": [visit.pk], "undecided": [pk for pk in ids if pk != visit.pk]}
        answers.append((_("Confirm only %(name)s, %(clock)s") % names, only))
    if kind != Notice.FIRST_REMINDER:
        answers = [("", confirm)]
    return Letter(text, "reminder", confirm, answers)


def _new_times(text: str, visit: Appointment) -> Letter:
    """Offer the same professional's times on the next free days, as near as possible to the old time of day."""
    move = {"goal": "move", "appointment": visit.pk, "professional": visit.professional_id}
    need, day = (
        Need.to_move(visit, professional=visit.professional, by_patient=True),
        timezone.localdate(visit.starts_at),
    )
    answers: list[tuple[str, Meaning]] = []
    with suppress(AgendaUnavailable):  # the notice must go even with no times to offer
        times = agenda_for(visit).find_times(need, day, day + SEARCHED)
        for free_day, slots in islice(groupby(times, lambda slot: timezone.localdate(slot.starts_at)), NEW_TIMES):
            start = min((slot.starts_at for slot in slots), key=lambda at: abs(at - (free_day - day) - visit.starts_at))
            answers.append((capfirst(spoken_time(start)), {**move, "starts_at": start.isoformat()}))
    answers.append((_("Another day or time"), {**move, "choosing_day": True}))
    answers.append((_("I do not need a new time"), {"goal": "cancel", "appointment": visit.pk}))
    return Letter(paragraphs(text, _("Which new time suits you?")), "offer", move, answers)
