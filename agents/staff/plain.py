"""What is answered with no model: the agenda of a day or a week."""

import re
from datetime import date
from itertools import groupby

from django.utils import timezone
from django.utils.translation import gettext as _

from agents.reader.phrases import COURTESY, words
from agents.reader.vocabulary.lookup import either
from agents.staff.actor import Actor
from agents.staff.agenda_lookups import APPOINTMENTS_LISTED, ListAppointments
from agents.staff.base import one_line
from common.text import paragraphs
from scheduling.models import Appointment
from scheduling.wording import spoken_clock, spoken_day
from tenants.clinics.hours import DAY

TOPIC = re.compile(
    r"\b(?:consultas?|agenda(?:mentos?|d[oa]s?)?|atend(?:imentos?|o)|pacientes?|compromissos?|marcad[oa]s?|vem"
    r"|appointments?|visits?|schedule|calendar|patients?|booked|coming)\b"
)
FIRST_PERSON = re.compile(r"\b(?:eu|tenho|atendo|minhas?|meus?|i|my)\b")
# Any other word may ask for more than the list, as in "cancela as consultas de hoje".
FILLER = re.compile(
    rf"\b(?:{COURTESY}|qua(?:is|l|nt[oa]s)|quem|que|como|sao|e|(?:es)?ta(?:o)?|te(?:m|mos)|ha|me|mostr[ae]|passa|manda"
    r"|ver|lista|[oa]s?|d[aeo]s?|n[ao]|pra|para|dia|feira|[nd]?es[st]a|clinica|toda"
    r"|what|which|who|how|many|is|are|s|do|does|we|have|got|show|list|the|for|on|of|this|any|clinic)\b|\?"
)
DAYS_AHEAD = [either("DAYS_AHEAD", ahead) for ahead in range(2)]
WEEKDAYS = [either("WEEKDAYS", weekday) for weekday in range(7)]
WEEK = "semana|week"
WHEN = re.compile(rf"\b(?:{'|'.join([*DAYS_AHEAD, *WEEKDAYS, WEEK])})\b")


def agenda_asked(text: str, actor: Actor, today: date) -> ListAppointments | None:
    """The list that `text` asks for, if it asks for nothing else."""
    said = words(text)
    rest, days = said, WHEN.findall(said)
    for known in (TOPIC, FIRST_PERSON, WHEN, FILLER):
        rest = known.sub("", rest)
    # "Sexta que vem" may be either of two days.
    if rest.strip() or len(days) > 1 or not TOPIC.search(said) or re.search(rf"(?:{WHEN.pattern}|feira) que vem", said):
        return None
    first, last = _days(days[0], today) if days else (today, today)
    whose = actor.own_agenda if FIRST_PERSON.search(said) else None
    return ListAppointments(date_from=first, date_to=last, professional_id=whose, patient_id=None)


def _days(word: str, today: date) -> tuple[date, date]:
    ahead = {
        **{names: days for days, names in enumerate(DAYS_AHEAD)},
        **{names: (weekday - today.weekday()) % 7 for weekday, names in enumerate(WEEKDAYS)},
    }
    for names, days in ahead.items():
        if re.fullmatch(names, word):
            return today + days * DAY, today + days * DAY
    return today, today + (6 - today.weekday()) * DAY


def agenda_text(asked: ListAppointments, actor: Actor) -> str:
    found = asked.found(actor)
    if not found:
        days = dict.fromkeys(spoken_day(day) for day in (asked.date_from, asked.date_to) if day)
        return _("No visits in the calendar: %(days)s.") % {"days": " – ".join(days)}
    by_day = groupby(found[:APPOINTMENTS_LISTED], lambda appointment: timezone.localdate(appointment.starts_at))
    lists = ["\n".join([f"*{spoken_day(day)}*", *map(_line, appointments)]) for day, appointments in by_day]
    return paragraphs(*lists, _("There are more in the admin.") if len(found) > APPOINTMENTS_LISTED else "")


def _line(appointment: Appointment) -> str:
    clock = spoken_clock(timezone.localtime(appointment.starts_at).time())
    status = "" if appointment.status == Appointment.Status.BOOKED else appointment.get_status_display()
    return " · ".join(
        filter(
            None,
            [clock, one_line(appointment.patient), appointment.service.name, appointment.professional.name, status],
        )
    )


def needs_a_model() -> str:
    return _(
        "No language model is set up, so I can only list the agenda. Ask “what appointments do I have today?”, or "
        "for tomorrow, a weekday or this week.\n\nBooking, moving, blocking time, pausing a conversation, and "
        "reading or sending messages need a model. The owner can add one in the admin, under Receptionist."
    )
