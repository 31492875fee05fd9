"""What the calendar holds for the phone that writes: to check a model's words against, and to say under them."""

from datetime import datetime, time
from functools import lru_cache, partial

from django.utils import timezone
from django.utils.translation import gettext as _

from agents.dialogue.menu import describe
from agents.dialogue.request_list import requests_in
from agents.dialogue.requests import Request
from agents.engine.state import Turn
from agents.knowledge.search import source_of
from agents.models import Assistant
from agents.reader.mentions import mentions_in
from agents.receptionist.claims import Claims
from agents.receptionist.clinic_data import clinic_data
from agents.receptionist.lookups import Shown
from channels_app.models import Contact
from common.text import fold, words_in
from scheduling.booking.queries import list_upcoming_appointments
from scheduling.models import Appointment

APPOINTMENTS_SHOWN = 4


def claims_for(turn: Turn, assistant: Assistant, shown: Shown) -> Claims:
    now, question = timezone.now(), turn.open_question
    booked = [each for each in turn.appointments if each.is_active and each.ends_at > now]
    cancelled = [each for each in turn.appointments if each.status == Appointment.Status.CANCELLED]
    open_requests = [*requests_in(question), *map(Request.model_validate, question.options if question else [])]
    proposed = [local for each in open_requests if each.starts_at for local in each.in_each_zone(each.starts_at)]
    past = [each.starts_at for each in turn.appointments if each not in booked and each not in cancelled]
    return Claims(
        today=timezone.localdate(),
        booked=_local([each.starts_at for each in booked]),
        cancelled=_local([each.starts_at for each in cancelled]),
        mentionable=[*_local(past), *proposed],
        clinic_clocks=_clocks_in(clinic_data(assistant)),
        looked_up_clocks=partial(_clocks_shown, shown),
        is_documented=partial(_is_documented, shown),
        asked=turn.mentions,
        people={each.starts_at: words_in(f"{each.professional} {each.patient}") for each in booked},
        patients={fold(patient.first_name) for patient in turn.patients} if booked else (),
    )


def _local(moments: list[datetime]) -> list[datetime]:
    return [timezone.localtime(moment) for moment in moments]


@lru_cache(maxsize=2048)
def _clocks_in(text: str) -> frozenset[time]:
    return frozenset().union(*(clock.readings for clock in mentions_in(text).clocks))


def _clocks_shown(shown: Shown) -> frozenset[time]:
    return frozenset().union(*map(_clocks_in, [*shown.lines, *(passage.text for passage in shown.passages)]))


def _is_documented(shown: Shown, sentence: str) -> bool:
    """Whether it restates a passage, and names no time of day that the passage lacks."""
    source = source_of(sentence, shown.passages)
    return bool(source and all(clock.readings & _clocks_in(source.text) for clock in mentions_in(sentence).clocks))


def as_it_stands(contact: Contact) -> str:
    upcoming = [describe(appointment) for appointment in list_upcoming_appointments(contact)]
    if not upcoming:
        return _("So far, nothing is booked or held for this number.")
    more = ["…"] if len(upcoming) > APPOINTMENTS_SHOWN else []
    return "\n".join([_("In the calendar now:"), *upcoming[:APPOINTMENTS_SHOWN], *more])
