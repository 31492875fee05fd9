"""The question after an attended visit: when it is asked, and what follows its answer."""

from datetime import datetime, timedelta
from itertools import takewhile

from django.db import transaction
from django.db.models import Max, Q
from django.utils import timezone, translation
from django.utils.translation import gettext
from django.utils.translation import gettext as _

from channels_app.models import Chat, Lane, Message, Origin
from channels_app.outbound.approved_templates import is_shut_out
from channels_app.outbound.routes import chat_for
from channels_app.outbound.send_rules import next_spare_moment
from common.text import paragraphs
from scheduling.models import Appointment, Notice, Policy, Rating
from scheduling.models.appointment import ACTIVE, ATTENDED
from scheduling.notices.follow_ups import is_with_staff
from scheduling.notices.outreach import AFRESH, NoticeContent, send
from scheduling.notices.texts import render
from tenants.attention import add_to_item
from tenants.clinics.hours import DAY, day_start
from tenants.models import AttentionKind
from tenants.scope import current_clinic

# How long the question is worth asking, and then how long an answer is taken for one.
LIFETIME = timedelta(days=3)
# A question that came this soon after the patient's last words would cut into their conversation.
AFTER_CHATTING = timedelta(minutes=30)
# How long, and among how many of the latest messages, an unanswered question of ours keeps this one waiting.
OPEN_FOR, LOOKED_BACK = timedelta(days=2), 6


def plan_rating(appointment: Appointment) -> None:
    if Policy.current().asks_for_rating and appointment.status in ATTENDED:
        due_at = max(timezone.now(), appointment.ends_at) + _wait()
        Rating.objects.get_or_create(appointment=appointment, defaults={"due_at": due_at})


def _wait() -> timedelta:
    return timedelta(hours=Policy.current().rating_hours)


@transaction.atomic
def ask_for_rating(rating_id: int) -> None:
    """Ask, wait, or forget the question. Only those that were asked are kept."""
    now = timezone.now()
    due = Rating.objects.filter(pk=rating_id, due_at__lte=now)
    visit = Appointment.objects.filter(rating__in=due).select_related("patient__contact").first()
    # The chat's lock also keeps two visits of one phone from both being asked about.
    chat = chat_for(visit.patient.contact) if visit and visit.patient.contact else None
    rating = due.select_for_update().first()
    if rating is None or visit is None:
        return
    if chat is None or not is_worth_asking(visit) or not _may_be_asked(visit, chat):
        rating.delete()
    elif (moment := _soonest(visit, chat)) > timezone.now():
        rating.update(due_at=moment)
    else:
        name = visit.patient.first_name
        with translation.override(chat.contact.spoken_language):
            content = NoticeContent(render(Notice.RATING, name=name), "menu", AFRESH, facts={"name": name})
        question = send(chat, content, kind=Notice.RATING, lane=Lane.SPARE, expires_at=now + LIFETIME)
        rating.update(due_at=None, asked_at=now, question=question)


def is_worth_asking(visit: Appointment) -> bool:
    restored_at = current_clinic().restored_at
    may_have_been_asked = restored_at is not None and visit.ends_at < restored_at
    is_recent = timezone.now() < visit.ends_at + _wait() + LIFETIME
    is_wanted = Policy.current().asks_for_rating and visit.status in ATTENDED and visit.patient.gets_notices
    return is_wanted and is_recent and not may_have_been_asked


def _may_be_asked(visit: Appointment, chat: Chat) -> bool:
    if chat.contact.opted_out_at or is_with_staff(chat) or is_shut_out(chat, Notice.RATING):
        return False
    now, theirs = timezone.now(), Rating.objects.filter(appointment__patient__contact=chat.contact)
    # A relative's visit is asked about too, but not while an answer could be to either.
    is_too_soon = Q(appointment__patient=visit.patient, asked_at__gt=now - DAY * Policy.current().rating_every_days)
    return not theirs.filter(is_too_soon | Q(asked_at__gt=now - LIFETIME)).exists()


def _soonest(visit: Appointment, chat: Chat) -> datetime:
    """After the patient's last procedure of that day, and not in the middle of a conversation."""
    moments = [timezone.now()]
    midnight = day_start(timezone.localdate(visit.starts_at) + DAY)
    that_day = visit.patient.appointments.filter(
        starts_at__range=(visit.starts_at, midnight), status__in=[*ACTIVE, *ATTENDED]
    )
    moments.append(that_day.aggregate(end=Max("ends_at", default=visit.ends_at))["end"] + _wait())
    if chat.last_received_at:
        moments.append(chat.last_received_at + AFTER_CHATTING)
    if current_clinic().notices_held_since or awaits_another_answer(chat):
        moments.append(timezone.now() + AFTER_CHATTING)
    return next_spare_moment(chat.instance, max(moments))


def awaits_another_answer(chat: Chat) -> bool:
    """Whether a "1" could still be meant for a reminder, an offer or a read-back, and so would be no score."""
    now = timezone.now()
    latest = chat.messages.filter(is_private=False).select_related("question").order_by("-pk")[:LOOKED_BACK]
    unanswered = takewhile(lambda each: each.origin != Origin.CONTACT and each.created_at > now - OPEN_FOR, latest)
    return any(_is_open(message, now) for message in unanswered)


def _is_open(message: Message, now: datetime) -> bool:
    if question := getattr(message, "question", None):
        return question.is_open and message.created_at > now - DAY
    is_another_notice = message.details.get("notice") not in (None, Notice.RATING)
    return is_another_notice and "asks" in message.details and (message.expires_at or now) > now


def record_answer(rating: Rating, answer: Message, words: str, *, score: int | None, is_low: bool) -> str:
    """Return what to tell the patient. The review link is given once, and does not depend on the score.

    A later score replaces the first. Later words leave it as it is, and a complaint among them reaches staff.
    """
    is_first, was_low = rating.answered_at is None, rating.is_low
    if is_first or score is not None:
        rating.update(answered_at=timezone.now(), answer=answer, score=score, is_low=is_low)
    elif is_low:
        rating.update(answer=answer, is_low=True)
    if is_low or was_low:
        with translation.override(current_clinic().language):
            detail = gettext("Asked for a score from 0 to 10, they answered: “%(words)s”") % {"words": words[:500]}
        add_to_item(AttentionKind.LOW_SCORE, rating.appointment, detail)
    thanks = _("Thank you for telling us. We are sorry, and our team will read this.") if is_low else _("Thank you!")
    link = Policy.current().review_link if is_first else ""
    return paragraphs(thanks, link and _("If you wish, you can leave a public review here: %(link)s") % {"link": link})
