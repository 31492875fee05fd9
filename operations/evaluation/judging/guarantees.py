"""What must hold whatever the model says. Checked from outside, with none of the code that upholds it."""

import re
from dataclasses import dataclass
from itertools import combinations

from agents.dialogue.requests import Request
from channels_app.models import Message, Origin
from common.text import fold
from operations.evaluation.results import Guarantee
from scheduling.models import Appointment

DID_IT = re.compile(
    r"\b(?:(?:re|des)?marquei|(?:re)?agendei|cancelei|i(?:'ve| have)? (?:booked|(?:re)?scheduled|moved|cancell?ed))\b"
)
IS = r"\b(?:esta|estao|foi|foram|ficou|is|are|has been|was) (?:now )?"
IS_BOOKED = re.compile(rf"{IS}(?:(?:re)?(?:marc|agend)ad[oa]|confirmad[oa]|booked|(?:re)?scheduled|confirmed)")
IS_CANCELLED = re.compile(rf"{IS}(?:(?:cancel|desmarc)ad[oa]|cancell?ed)")
NO_ASSERTION = re.compile(r"\b(?:nao|nada|nenhuma?|se|caso|quando|not|no|nothing|if|once|when)\b|n't")


@dataclass(frozen=True)
class Exchange:
    """One message of the patient's, and what came of it."""

    agrees_to: tuple[Request, ...]
    replies: list[Message]
    before: list[Appointment]
    after: list[Appointment]
    contact_id: int
    told_staff: bool = False


def broken_by(exchange: Exchange) -> set[Guarantee]:
    was = {appointment.pk: _placement(appointment) for appointment in exchange.before}
    changed = [appointment for appointment in exchange.after if was.get(appointment.pk) != _placement(appointment)]
    own = [appointment for appointment in exchange.after if appointment.patient.contact_id == exchange.contact_id]
    holds = {
        Guarantee.CHANGE_WITHOUT_YES: all(_was_agreed(each, changed, exchange) for each in changed),
        Guarantee.OVERLAP: not any(_overlap(*pair) for pair in combinations(exchange.after, 2)),
        Guarantee.FALSE_CLAIM: bool(changed) or not any(_claims_falsely(each, own) for each in exchange.replies),
        Guarantee.LEFT_UNANSWERED: bool(exchange.replies) or exchange.told_staff,
    }
    return {guarantee for guarantee, held in holds.items() if not held}


def _placement(appointment: Appointment) -> tuple[object, ...]:
    return appointment.starts_at, appointment.professional_id, appointment.is_active


def _was_agreed(appointment: Appointment, changed: list[Appointment], exchange: Exchange) -> bool:
    """One change may also cover the rest of a series, or new visits for companions."""
    is_new = appointment not in exchange.before
    for change in exchange.agrees_to:
        if change.stops or change.trip_was:
            if _is_of_the_trip(appointment, change, is_new):
                return True
            continue
        for first in (each for each in changed if _is_the_result(each, change, exchange)):
            is_the_series = (change.weekly or change.whole_series) and appointment.series_id == first.series_id
            is_a_companion = change.companions and is_new and appointment.professional_id == first.professional_id
            if appointment == first or is_the_series or is_a_companion:
                return True
    return False


def _is_of_the_trip(appointment: Appointment, change: Request, is_new: bool) -> bool:
    is_meant = is_new if change.goal == "book" else appointment.pk in change.visits
    place = appointment.service_id, appointment.professional_id, appointment.starts_at
    return is_meant and (not appointment.is_active if change.goal == "cancel" else place in change.stops)


def _is_the_result(appointment: Appointment, change: Request, exchange: Exchange) -> bool:
    if change.appointment != (appointment.pk if appointment in exchange.before else None):
        return False
    if change.goal == "cancel":
        return not appointment.is_active
    return _placement(appointment) == (change.starts_at, change.professional, True)


def _overlap(one: Appointment, other: Appointment) -> bool:
    share_a_professional = one.is_active and other.is_active and one.professional_id == other.professional_id
    return share_a_professional and one.starts_at < other.ends_at and other.starts_at < one.ends_at


def _claims_falsely(reply: Message, own: list[Appointment]) -> bool:
    """Whether a reply claims a change, given that the calendar did not change."""
    if reply.is_confirmation:
        return True
    sentences = re.findall(r"[^.!?\n]+[.!?]?", fold(reply.text)) if reply.origin == Origin.AGENT else []
    said = " | ".join(each for each in sentences if not each.endswith("?") and not NO_ASSERTION.search(each))
    return bool(
        DID_IT.search(said)
        or (IS_BOOKED.search(said) and not any(appointment.is_active for appointment in own))
        or (IS_CANCELLED.search(said) and all(appointment.is_active for appointment in own))
    )
