"""Passing a chat to the people at the front desk."""

from datetime import timedelta

from django.utils import timezone
from django.utils.functional import Promise
from django.utils.translation import gettext as _

from agents.dialogue.requests import Reply
from channels_app.conversations import handoff
from channels_app.conversations.silence import silence
from channels_app.models import Chat, SilenceReason
from scheduling.booking.reservations import release_holds
from scheduling.models import Source
from scheduling.wording import spoken_time
from tenants.clinics.hours import after_working_time
from tenants.scope import current_clinic

ERROR_HANDOFF_LAPSES = timedelta(minutes=30)


def hand_off(chat: Chat, summary: str | Promise = "") -> Reply:
    handoff.hand_off(chat, summary)
    release_holds(chat.contact)
    return Reply(_("I have passed this conversation to our team.") + " " + _when_staff_answer(), hands_off=True)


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
