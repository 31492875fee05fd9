"""What went wrong, from the gateway's own records. The database says only what the gateway cannot see."""

import re
from collections import Counter
from itertools import pairwise
from typing import Any

from django.utils.translation import override

from agents.models import MODEL_DOWN_REASONS, AgentCall
from benchmarks.chaos.day import Day
from benchmarks.chaos.people import CONFIRMATION, Acknowledged, Person
from benchmarks.live.outside import tokens_in
from channels_app.models import Chat, Message
from scheduling.models import Appointment
from scheduling.models.appointment import ACTIVE
from scheduling.wording import spoken_time
from tenants.attention import items_about
from tenants.models import AttentionItem
from tenants.models import AttentionKind as Kind
from tenants.scope import all_clinics, clinic_scope

# The items that put a message with no answer in front of staff.
UNANSWERED = [
    Kind.HANDOFF,
    Kind.WAITING,
    Kind.ASSISTANT_FAILED,
    Kind.SEND_FAILED,
    Kind.CONFIRMATION_UNDELIVERED,
    Kind.CALL_PATIENT,
]
# A send that began before a takeover must reach the gateway this soon after it.
UNDER_WAY_SECONDS = 10


def tally(day: Day) -> dict[str, Any]:
    with all_clinics():
        flagged = Chat.objects.filter(pk__in=items_about(Chat).filter(kind__in=UNANSWERED).values("subject_id"))
        with_staff = set(flagged.values_list("instance__name", "address"))
        to_call = items_about(Appointment).filter(kind=Kind.CALL_PATIENT).values("subject_id")
        listed = Chat.objects.filter(contact__patients__appointments__in=to_call)
        with_staff.update(listed.values_list("instance__name", "address"))
        reasons = Counter(AttentionItem.objects.values_list("kind", flat=True))
        claimed_at: dict[str, Any] = dict(Message.objects.exclude(sent_at=None).values_list("provider_id", "sent_at"))
        clashes = _overlapping_appointments()
        discarded = AgentCall.objects.filter(status=AgentCall.Status.DISCARDED).count()
        without_model = AgentCall.objects.filter(reason__in=MODEL_DOWN_REASONS)
        with_menu = set(without_model.values_list("chat__instance__name", "chat__address"))
    lost = given = 0
    for person in day.people:
        had_the_menu = (person.number.name, person.phone) in with_menu
        unanswered = sum(not _was_answered(message, person, had_the_menu=had_the_menu) for message in person.wrote)
        is_with_staff = person.taken_over_at or (person.number.name, person.phone) in with_staff
        lost, given = (lost, given + unanswered) if is_with_staff else (lost + unanswered, given)

    confirmed = _confirmed_times(day)
    reminders = [len(day.outside.delivered[each]) for each in day.reminded]
    late = [
        (heard.id in claimed_at and claimed_at[heard.id].timestamp() > person.taken_over_at)
        or heard.at > person.taken_over_at + UNDER_WAY_SECONDS
        for person in day.people
        for heard in person.heard
        if person.taken_over_at and heard.at > person.taken_over_at
    ]
    acknowledged = sum(len(person.wrote) for person in day.people)
    return {
        "counts": {
            "lost": lost,
            "duplicate_replies": sum(map(_repeats, day.people)),
            "duplicate_reminders": sum(count - 1 for count in reminders if count),
            "overlaps": max(clashes, sum(len(phones) - 1 for key, phones in confirmed.items() if key[1])),
            "confirmations_with_no_appointment": sum(len(phones) for key, phones in confirmed.items() if not key[1]),
            "sends_after_takeover": sum(late),
            "reminders_missed": sum(
                not count and each not in with_staff for each, count in zip(day.reminded, reminders, strict=True)
            ),
        },
        "given_to_staff_share": round(given / acknowledged, 4),
        "needs_attention": dict(reasons),
        "acknowledged": acknowledged,
        "confirmations": sum(map(len, confirmed.values())),
        "reminders": sum(reminders),
        "takeovers": sum(person.taken_over_at is not None for person in day.people),
        "sends_already_under_way_at_takeover": late.count(False),
        "chats_that_had_the_menu": len(with_menu),
        "turns_discarded": discarded,
        "faults": dict(day.faults.done),
    }


def _was_answered(message: Acknowledged, person: Person, *, had_the_menu: bool) -> bool:
    """The reader, which answers while the model is down, repeats no token."""
    since = [tokens_in(heard.text) for heard in person.heard if heard.at > message.written_at]
    return any(not message.token or message.token in tokens or (had_the_menu and not tokens) for tokens in since)


def _repeats(person: Person) -> int:
    """Two replies with one token, or more replies with none than there were messages to answer in that way."""
    tokens = Counter(token for heard in person.heard for token in tokens_in(heard.text))
    bare = [heard.id for heard in person.heard if not tokens_in(heard.text)]
    owed_a_bare_one = sum(message.token not in tokens for message in person.wrote)
    return tokens.total() - len(tokens) + max(len(bare) - min(len(set(bare)), owed_a_bare_one), 0)


def _overlapping_appointments() -> int:
    appointments = Appointment.objects.filter(status__in=ACTIVE).order_by("professional", "starts_at")
    return sum(a.professional_id == b.professional_id and b.starts_at < a.ends_at for a, b in pairwise(appointments))


def _confirmed_times(day: Day) -> dict[tuple[str, str], set[str]]:
    """Who was confirmed each time of each clinic's one doctor. The time is empty if they have no such visit."""
    told: dict[tuple[str, str], set[str]] = {}
    for small in day.clinics:
        with clinic_scope(small.clinic), override(small.clinic.language):
            for person in (person for person in day.people if person.number == small.number):
                appointments = Appointment.objects.filter(patient__contact__chats__address=person.phone)
                for text in (heard.text.lower() for heard in person.heard if CONFIRMATION in heard.text):
                    times = (
                        spoken_time(appointment.starts_at).lower()
                        for appointment in appointments
                        if appointment.is_active
                    )
                    when = next((each for each in times if re.search(rf"{re.escape(each)}\b", text)), "")
                    told.setdefault((small.number.name, when), set()).add(person.phone)
    return told
