"""Passing a chat to the people at the front desk."""

from datetime import timedelta

from django.utils import timezone
from django.utils.functional import Promise
from django.utils.translation import gettext as _

from agents.dialogue.wish import Reply
from channels_app.models import Chat, Origin, SilenceReason
from channels_app.silence import silence
from scheduling.reservations import release_holds
from scheduling.wording import spoken_time
from tenants.attention import ask_for_attention
from tenants.hours import next_opening
from tenants.models import AttentionKind
from tenants.scope import current_clinic

ERROR_HANDOFF_LAPSES = timedelta(minutes=30)
MESSAGES_IN_SUMMARY = 3


def hand_off(chat: Chat, summary: str | Promise = "") -> Reply:
    silence(chat, SilenceReason.HANDOFF)
    release_holds(chat.contact)
    ask_for_attention(AttentionKind.HANDOFF, chat, summary or last_words(chat))
    return Reply(_("I have passed this conversation to our team.") + " " + _when_staff_answer())


def apologise(chat: Chat, cause: str | Promise) -> Reply:
    silence(chat, SilenceReason.ERROR, ERROR_HANDOFF_LAPSES)
    ask_for_attention(AttentionKind.ASSISTANT_FAILED, chat, cause)
    return Reply(_("Sorry, I could not deal with that just now. I have told our team.") + " " + _when_staff_answer())


def last_words(chat: Chat) -> str:
    recent = chat.messages.filter(origin=Origin.CONTACT, deleted_at=None).order_by("-pk")[:MESSAGES_IN_SUMMARY]
    return " / ".join(message.text[:200] or message.get_kind_display() for message in reversed(recent))


def _when_staff_answer() -> str:
    now = timezone.now()
    opening = next_opening(current_clinic(), now)
    if opening == now:
        return _("Someone will answer you here shortly.")
    return _("The front desk opens on %(when)s, and someone will answer you here then.") % {
        "when": spoken_time(opening)
    }
