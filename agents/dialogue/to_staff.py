"""Passing a chat to the people at the front desk."""

from datetime import timedelta

from django.utils import timezone, translation
from django.utils.functional import Promise
from django.utils.translation import gettext as _

from agents.dialogue.requests import Reply
from agents.knowledge.unanswered import note_in_chat
from channels_app.conversations import handoff
from channels_app.conversations.silence import silence
from channels_app.models import Chat, SilenceReason
from common.text import paragraphs
from scheduling.booking.reservations import release_holds
from scheduling.models import Source
from scheduling.wording import spoken_time
from tenants.attention import open_items
from tenants.clinics.hours import after_working_time
from tenants.models import AttentionKind
from tenants.scope import current_clinic

ERROR_HANDOFF_LAPSES = timedelta(minutes=30)


def hand_off(chat: Chat, summary: str | Promise = "", unfinished: str = "") -> Reply:
    handoff.hand_off(chat, summary, is_routine=True)
    add_unfinished(chat, unfinished)
    release_holds(chat.contact)
    return Reply(_("I have passed this conversation to our team.") + " " + _when_staff_answer(), hands_off=True)


def add_unfinished(chat: Chat, requests: str) -> None:
    """Show staff the requests that the handoff cut short."""
    if requests:
        item = open_items(chat).get(kind=AttentionKind.HANDOFF)
        with translation.override(current_clinic().language):
            item.update(detail=paragraphs(item.detail, _("Still to be done: %(changes)s.") % {"changes": requests}))


def ask_staff(chat: Chat, summary: str) -> Reply:
    """Leave staff a task. The assistant goes on serving."""
    handoff.ask_staff(chat, summary)
    now = timezone.now()
    opening = after_working_time(current_clinic(), now)
    if opening == now:
        return Reply(_("I have passed that to our team, who will answer you here."))
    text = _("I have passed that to our team, who will answer you here from %(when)s.")
    return Reply(text % {"when": spoken_time(opening)})


def pass_question_on(chat: Chat, summary: str) -> Reply:
    """Ask staff, and list it among the questions that found no answer."""
    note_in_chat(chat, summary)
    return ask_staff(chat, summary)


def apologise(chat: Chat) -> Reply:
    silence(chat, SilenceReason.ERROR, ERROR_HANDOFF_LAPSES)
    return Reply(_("Sorry, I could not deal with that just now. I have told our team.") + " " + _when_staff_answer())


def _when_staff_answer() -> str:
    now = timezone.now()
    opening = after_working_time(current_clinic(), now)
    if opening == now:
        return _("Someone will answer you here shortly.")
    return _("The front desk opens on %(when)s, and someone will answer you here then.") % {
        "when": spoken_time(opening)
    }


def source_of(chat: Chat) -> Source:
    return Source.PHONE if chat.instance.traits.is_spoken else Source.ASSISTANT
